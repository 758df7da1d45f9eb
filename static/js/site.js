// Behaviour that every page has. Pages work without it.

export function addCopyButtons(root) {
  const words = document.body.dataset;
  for (const block of root.querySelectorAll(":is(pre.code, .prose pre):not(.copyable > pre)")) {
    const frame = Object.assign(document.createElement("div"), { className: "copyable" });
    const button = Object.assign(document.createElement("button"), { type: "button", className: "button small" });
    button.textContent = words.copy;
    button.addEventListener("click", async () => {
      await copy(block);
      button.textContent = words.copied;
      setTimeout(() => (button.textContent = words.copy), 1500);
    });
    block.tabIndex = 0; // So that the keyboard can scroll it.
    block.replaceWith(frame);
    frame.append(block, button);
  }
}

async function copy(block) {
  if (navigator.clipboard) return navigator.clipboard.writeText(block.textContent);
  // Plain http, as on many intranets, has no clipboard API.
  getSelection().selectAllChildren(block);
  document.execCommand("copy");
}

function markCurrentSection() {
  const within = (link) => (link.pathname === "/" ? location.pathname === "/" : location.pathname.startsWith(link.pathname));
  const links = [...document.querySelectorAll(".site-header > nav a")].filter(within);
  links.sort((a, b) => b.pathname.length - a.pathname.length)[0]?.setAttribute("aria-current", "page");
}

function showLocalTimes() {
  const format = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
  for (const time of document.querySelectorAll("time[data-local]")) time.textContent = format.format(new Date(time.dateTime));
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll("details.menu[open]")) menu.open = menu.contains(except);
}

document.addEventListener("click", (event) => closeMenus(event.target));

document.addEventListener("keydown", (event) => {
  const command = event.ctrlKey || event.metaKey;
  if (event.key === "Escape") closeMenus(null);
  if (event.key === "Enter" && command && event.target.matches("textarea")) event.target.form?.requestSubmit();
  if (event.key === "/" && !command && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    document.querySelector("[data-search] [name=q]")?.focus();
  }
});

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

addCopyButtons(document);
markCurrentSection();
showLocalTimes();
