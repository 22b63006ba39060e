// The game takes its canvas for a window. This makes up for where a canvas is not like one.

import { byId } from "./dom.js";

const canvas = byId("teacup");

/**
 * @param {string} code A key's place, such as "KeyR" or "Escape".
 * @param {boolean} isDown
 */
export function sendKey(code, isDown) {
  const key = code.replace(/^Key(.)$/, (_, letter) => letter.toLowerCase());
  canvas.dispatchEvent(new KeyboardEvent(isDown ? "keydown" : "keyup", { code, key }));
}

export function prepareCanvas() {
  canvas.addEventListener("pointerdown", () => canvas.focus());
  // The game asks for the canvas to fill the screen, which would hide the touch controls.
  const stage = byId("stage");
  if ("requestFullscreen" in stage) canvas.requestFullscreen = () => stage.requestFullscreen();
  guardPointerLock();
}

/** The game asks for the lock whenever it likes, and hears nothing of a refusal or a loss. */
function guardPointerLock() {
  let isTouch = matchMedia("(pointer: coarse)").matches;
  addEventListener("pointerdown", (event) => (isTouch = event.pointerType !== "mouse"), { capture: true });

  // An iPhone has neither function.
  const request = canvas.requestPointerLock?.bind(canvas);
  document.exitPointerLock ??= () => {};
  canvas.requestPointerLock = async () => {
    try {
      if (!isTouch) await request?.();
    } catch {
      // A refusal also comes as the event below.
    }
  };

  document.addEventListener("pointerlockerror", () => {
    if (document.activeElement !== canvas) return;
    // A game that loses the focus frees the pointer until the next click.
    canvas.blur();
    canvas.focus();
  });
  document.addEventListener("pointerlockchange", () => {
    const isTakenAway = !document.pointerLockElement && canvas.style.cursor === "none";
    // The browser frees the pointer on Escape, and keeps the key to itself.
    if (isTakenAway && document.hasFocus()) for (const isDown of [true, false]) sendKey("Escape", isDown);
  });
}
