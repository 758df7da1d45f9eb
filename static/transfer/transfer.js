// Sends each file's path within the chosen folder, and leaves out what may be large and is never a note.

const HIDDEN = /(^|\/)(\.|node_modules\/)/;
const NOTE = /\.(md|markdown|mdown|txt|text|zip)$/i;

document.querySelector("[data-import]").addEventListener("formdata", ({ target, formData }) => {
  const inFolder = [...target.elements.folder.files].filter((file) => !HIDDEN.test(file.webkitRelativePath));
  formData.delete("folder");
  for (const file of target.elements.files.files) formData.append("paths", file.name);
  for (const file of inFolder) {
    formData.append("folder", NOTE.test(file.name) ? file : new Blob(), file.name);
    formData.append("paths", file.webkitRelativePath);
  }
});
