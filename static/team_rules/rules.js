// The list's filter, a trial's progress, and in the forms: examples from the article, and completion of names.

const filter = document.querySelector("[data-rule-filter]");
if (filter) {
  filter.hidden = false;
  filter.addEventListener("input", () => {
    const words = filter.value.toLowerCase().split(/\s+/);
    for (const table of document.querySelectorAll("table.rules")) {
      const rows = [...table.tBodies[0].rows];
      for (const row of rows) row.hidden = !words.every((word) => row.textContent.toLowerCase().includes(word));
      const count = rows.filter((row) => !row.hidden).length;
      table.closest("section").querySelector("[data-count]").textContent = count;
      table.hidden = count === 0;
    }
  });
}

if (document.querySelector("[data-under-way]")) setTimeout(() => location.reload(), 2000);

const form = document.querySelector(".rule-form");

for (const button of document.querySelectorAll("[data-offer]")) {
  button.addEventListener("click", () => {
    const area = button.closest("[data-example]").querySelector("textarea");
    area.value = button.dataset.offer;
    area.dispatchEvent(new Event("input", { bubbles: true }));
  });
}

// A verdict is about what was saved.
form?.addEventListener("input", () => {
  for (const verdict of form.querySelectorAll(".verdict")) verdict.classList.add("stale");
});

function completeNames(input) {
  const list = Object.assign(document.createElement("datalist"), { id: `${input.id}-names` });
  input.after(list);
  input.setAttribute("list", list.id);

  async function suggest() {
    const typed = input.value;
    const owner = input.dataset.names && form.elements[input.dataset.names];
    const prefix = owner ? `${owner.value.trim().match(/^(data\.)?\w*/)[0]}.` : "";
    const reply = await fetch(`${form.dataset.namesUrl}?${new URLSearchParams({ q: prefix + typed })}`);
    const { names } = await reply.json();
    if (input.value === typed) list.replaceChildren(...names.map((name) => new Option(name.slice(prefix.length))));
  }

  let timer;
  for (const event of ["input", "focus"]) {
    input.addEventListener(event, () => {
      clearTimeout(timer);
      timer = setTimeout(() => suggest().catch(() => list.replaceChildren()), 120);
    });
  }
}

document.querySelectorAll("input[data-names]").forEach(completeNames);
