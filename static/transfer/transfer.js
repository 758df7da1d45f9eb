// The import's forms: what was chosen, each file's path within a folder, and a sign of life while the server works.

const HIDDEN = /(^|\/)(\.|node_modules\/)/;
const NOTE = /\.(md|markdown|mdown|txt|text|zip)$/i;
const MOST_NAMED = 4;

function enhanceChoice(form) {
  const { files, folder } = form.elements;
  const inFolder = () => [...folder.files].filter((file) => !HIDDEN.test(file.webkitRelativePath));

  form.addEventListener("change", () => {
    const names = [...files.files].map((file) => file.name);
    if (names.length > MOST_NAMED) names.push(`+${names.splice(MOST_NAMED).length}`);
    if (folder.files.length) names.push(`${folder.files[0].webkitRelativePath.split("/")[0]}/ (${inFolder().length})`);
    form.querySelector("output").value = names.join(", ");
  });
  form.addEventListener("formdata", ({ formData }) => {
    formData.delete("folder");
    for (const file of files.files) formData.append("paths", file.name);
    for (const file of inFolder()) {
      // What is never a note may be large, so only its name is sent.
      formData.append("folder", NOTE.test(file.name) ? file : new Blob(), file.name);
      formData.append("paths", file.webkitRelativePath);
    }
  });
}

function showWork(spinner) {
  spinner.closest("form").addEventListener("submit", () => (spinner.hidden = false));
  addEventListener("pageshow", () => (spinner.hidden = true));
}

document.querySelectorAll("[data-import]").forEach(enhanceChoice);
document.querySelectorAll("main form .spinner").forEach(showWork);
