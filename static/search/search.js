// Results as you type, in three places: under a search box, on the results page, and under a question's title.

const PAUSE = 140;
const LONGEST_IN_ADDRESS = 300;

const isLong = (text) => text.trim().includes("\n") || text.length > LONGEST_IN_ADDRESS;
const csrfToken = () => document.querySelector("[name=csrfmiddlewaretoken]").value;

/** Calls `show` with the HTML of the latest `request` only, once typing pauses and no input method is composing. */
function whileTyping(source, request, show) {
  let timer, pending;
  function schedule(event) {
    clearTimeout(timer);
    pending?.abort();
    if (event.isComposing) return;
    timer = setTimeout(async () => {
      pending = new AbortController();
      try {
        const response = await request(pending.signal);
        if (!response) show("");
        else if (response.ok && !response.redirected) show(await response.text());
      } catch {
        // Overtaken or offline: what is shown stays, and submitting the form still works.
      }
    }, PAUSE);
  }
  source.addEventListener("input", schedule);
  source.addEventListener("compositionend", schedule);
}

function send(url, fields, signal) {
  const body = new URLSearchParams(fields);
  if (!isLong(body.get("q"))) return fetch(`${url}?${body}`, { signal });
  return fetch(url, { method: "POST", body, signal, headers: { "X-CSRFToken": csrfToken() } });
}

/** A one-line field would drop a log's line ends, and an address is no place for a log. */
function postLongText(form) {
  const post = (text) => {
    const copy = Object.assign(document.createElement("form"), { method: "post", action: form.action, hidden: true });
    const fields = { ...Object.fromEntries(new FormData(form)), q: text, csrfmiddlewaretoken: csrfToken() };
    for (const [name, value] of Object.entries(fields)) copy.append(Object.assign(document.createElement("textarea"), { name, value }));
    document.body.appendChild(copy).submit();
  };
  form.querySelector("input[name=q]")?.addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text");
    if (!text.trim().includes("\n")) return;
    event.preventDefault();
    post(text);
  });
  form.addEventListener("submit", (event) => {
    if (!isLong(form.elements.q.value)) return;
    event.preventDefault();
    post(form.elements.q.value);
  });
}

function updateResults(form) {
  const fields = () => [...new FormData(form)].filter(([name, value]) => name === "q" || (value && name !== "csrfmiddlewaretoken"));
  whileTyping(form, (signal) => send(form.dataset.liveUrl, fields(), signal), (html) => {
    document.getElementById("search-results").innerHTML = html;
    if (!isLong(form.elements.q.value)) history.replaceState(null, "", `?${new URLSearchParams(fields())}`);
  });
}

function suggest(form, number) {
  const input = form.elements.q;
  const url = document.querySelector("[data-suggestions-url]").dataset.suggestionsUrl;
  const list = Object.assign(document.createElement("div"), { id: `suggestions-${number}`, className: "popover suggestions", role: "listbox" });
  list.ariaLabel = input.ariaLabel;
  form.append(list);
  input.role = "combobox";
  input.setAttribute("aria-controls", list.id);
  input.setAttribute("aria-autocomplete", "list");

  const selected = () => list.querySelector("[aria-selected=true]");
  function select(option) {
    for (const other of list.children) other.ariaSelected = other === option;
    input.setAttribute("aria-activedescendant", option?.id ?? "");
    option?.scrollIntoView({ block: "nearest" });
  }
  function open(wanted) {
    list.hidden = !(wanted && list.children.length);
    input.ariaExpanded = !list.hidden;
    select(null);
  }

  whileTyping(input, (signal) => input.value.trim() && send(url, { q: input.value }, signal), (html) => {
    list.innerHTML = html;
    for (const option of list.children) Object.assign(option, { id: `${list.id}-${option.id}`, tabIndex: -1 });
    open(document.activeElement === input);
  });
  input.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      const options = [null, ...list.children];
      const next = options.at((options.indexOf(selected()) + step) % options.length);
      open(true);
      select(next);
    } else if (event.key === "Enter" && selected()) selected().click();
    else if (event.key === "Escape" && !list.hidden) open(false);
    else return;
    event.preventDefault();
  });
  list.addEventListener("mousedown", (event) => event.preventDefault()); // Keeps the focus until the click lands.
  input.addEventListener("focus", () => open(true));
  input.addEventListener("blur", () => open(false));
  open(false);
}

document.querySelectorAll("form[data-search]").forEach((form, number) => {
  postLongText(form);
  if (form.dataset.liveUrl) updateResults(form);
  else suggest(form, number);
});

for (const input of document.querySelectorAll("[data-similar-url]")) {
  const request = (signal) => input.value.trim() && fetch(`${input.dataset.similarUrl}?${new URLSearchParams({ q: input.value })}`, { signal });
  whileTyping(input, request, (html) => (document.querySelector(input.dataset.similarTarget).innerHTML = html));
}
