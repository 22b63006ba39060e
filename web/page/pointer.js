// Following one finger, or the mouse, from its press to its release.

import { byId } from "./dom.js";

/**
 * @param {HTMLElement} target
 * @param {object} gesture
 * @param {(event: PointerEvent) => boolean} gesture.begin Says whether to follow this press.
 * @param {(event: PointerEvent) => void} [gesture.move]
 * @param {() => void} [gesture.end]
 */
export function followPointer(target, { begin, move, end }) {
  /** @type {number | null} */
  let followed = null;
  const release = () => {
    if (followed !== null) end?.();
    followed = null;
  };
  target.addEventListener("pointerdown", (event) => {
    if (followed === null && begin(event)) followed = event.pointerId;
  });
  addEventListener("pointermove", (event) => event.pointerId === followed && move?.(event), { capture: true });
  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    addEventListener(type, (event) => event.pointerId === followed && release(), { capture: true });
  }
  addEventListener("blur", release);
  // A long press would open the browser's menu.
  target.addEventListener("contextmenu", (event) => event.preventDefault());
}

/**
 * Gives the focus to the game and not to what is pressed, since a loss of it would release the game's keys.
 * @param {PointerEvent} press
 */
export function focusGame(press) {
  press.preventDefault();
  byId("teacup").focus();
}

/**
 * Holds one of the game's keys or buttons while the element is pressed.
 * @param {HTMLElement} button
 * @param {(isDown: boolean) => void} send
 */
export function holdWith(button, send) {
  /** @param {boolean} isDown */
  const hold = (isDown) => {
    button.classList.toggle("held", isDown);
    send(isDown);
  };
  followPointer(button, {
    begin(event) {
      focusGame(event);
      hold(true);
      return true;
    },
    end: () => hold(false),
  });
  button.addEventListener("click", (event) => {
    const isByKeyboard = event.detail === 0;
    if (isByKeyboard) [true, false].forEach(hold);
  });
}
