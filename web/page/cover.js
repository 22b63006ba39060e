// What covers the game while it loads, and when it cannot run.

import { byId } from "./dom.js";

const progress = /** @type {HTMLProgressElement} */ (byId("progress"));
let hasFailed = false;

/** @param {string} title */
export function showTitle(title) {
  document.title = title;
  byId("title").textContent = title;
}

/**
 * @param {string} words
 * @param {number} [share] From 0 to 1, if it is known.
 */
export function showProgress(words, share) {
  if (hasFailed) return;
  if (byId("status").textContent !== words) byId("status").textContent = words;
  progress.hidden = false;
  if (share === undefined) progress.removeAttribute("value");
  else progress.value = share;
}

export function uncover() {
  byId("cover").hidden = !hasFailed;
}

/**
 * Only the first failure shows, since it is the cause of any others.
 * @param {string} words
 */
export function showFailure(words) {
  if (hasFailed) return;
  hasFailed = true;
  console.error(words);
  document.exitPointerLock?.();
  byId("status").textContent = words;
  progress.hidden = true;
  byId("again").hidden = false;
  byId("again").onclick = () => location.reload();
  byId("cover").hidden = false;
}
