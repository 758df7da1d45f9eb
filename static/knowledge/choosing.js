// A box that ticks every box of one name in its form.

for (const all of document.querySelectorAll("[data-check-all]")) {
  all.addEventListener("change", () => {
    for (const box of all.form.elements) if (box.name === all.dataset.checkAll) box.checked = all.checked;
  });
}
