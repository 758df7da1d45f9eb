// Patches and logs are worked out while the request waits. The button shows that, and a second press does nothing.

async function download(form, button) {
  const response = await fetch(button.formAction, { method: "POST", body: new FormData(form), redirect: "manual" });
  if (!response.ok) return location.reload(); // The page then says why.
  const link = Object.assign(document.createElement("a"), { download: button.dataset.download });
  link.href = URL.createObjectURL(await response.blob());
  link.click();
}

function rest() {
  for (const button of document.querySelectorAll("button[aria-busy]")) button.removeAttribute("aria-busy");
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!("slow" in form.dataset)) return;
  if (form.querySelector("[aria-busy]")) return event.preventDefault();
  const button = submitter ?? form.querySelector("button");
  button.setAttribute("aria-busy", "true");
  if (button.dataset.download) {
    event.preventDefault();
    download(form, button).finally(rest);
  }
});

addEventListener("pageshow", rest);
