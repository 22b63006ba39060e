// The tools' two dialogs. They use no prompt and no form, which a frame may forbid.

import { element } from "../page/dom.js";
import { isEditable } from "./mod.js";

/**
 * @param {HTMLElement} words
 * @param {HTMLInputElement} field
 * @param {HTMLButtonElement} action What Enter does.
 */
function openDialog(words, field, action) {
  const close = element("button", { onclick: () => dialog.close() }, "Close");
  const dialog = element(
    "dialog",
    { onclose: () => dialog.remove() },
    element("label", {}, words, field),
    action,
    close,
  );
  field.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    action.click();
  };
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * @param {string} link
 * @param {string} explanation
 */
export function showLink(link, explanation) {
  const words = element("p", {}, explanation);
  const field = element("input", { value: link, readOnly: true });
  const copy = async () => {
    field.select();
    try {
      await navigator.clipboard.writeText(link);
      words.textContent = "The link is copied.";
    } catch {
      words.textContent = "The browser does not let this page copy. The link is selected for you to copy.";
    }
  };
  openDialog(words, field, element("button", { onclick: copy }, "Copy"));
  field.select();
}

/**
 * @param {string} modName
 * @param {(path: string) => void} onPath
 */
export function askForPath(modName, onPath) {
  const words = element("p", {}, `The path of a new script in ${modName}:`);
  const field = element("input", { placeholder: "levels/cave.lua", autocapitalize: "none", spellcheck: false });
  const add = () => {
    const path = field.value.trim().normalize();
    if (isEditable(path)) {
      dialog.close();
      onPath(path);
    } else {
      words.textContent = "A path ends in .lua, has / after each folder, and has no name that begins with a dot:";
    }
  };
  const dialog = openDialog(words, field, element("button", { onclick: add }, "Add"));
}
