// Gives Swagger UI's controls the names and the focus that it leaves out. It draws them as operations are opened.

const reference = document.getElementById("swagger-ui");

function mend() {
  for (const control of reference.querySelectorAll(":is(select, input, textarea):not([aria-label])")) {
    if (control.labels.length) continue;
    const row = control.closest("tr");
    control.ariaLabel = row?.dataset.paramName ?? row?.dataset.propertyName ?? "Request body";
  }
  for (const button of reference.querySelectorAll(".copy-to-clipboard button:not([aria-label])")) {
    button.ariaLabel = "Copy";
  }
  for (const code of reference.querySelectorAll("pre:not([tabindex])")) code.tabIndex = 0;
}

new MutationObserver(mend).observe(reference, { childList: true, subtree: true });
mend();
