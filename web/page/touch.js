// The controls for a touch screen: a stick, a jump button, a menu button, and dragging to look.

import { byId } from "./dom.js";
import { sendKey } from "./canvas.js";
import { focusGame, followPointer, holdWith } from "./pointer.js";

/** @import { Player } from "./player.js" */

/** The stick is at full tilt this many pixels from its middle. */
const STICK_REACH = 40;
/** A finger that moves fewer pixels than this is tapping. */
const TAP_SLOP = 8;

/** @param {Player} player */
export function addTouchControls(player) {
  showOnlyForTouch(byId("touch"));
  steerWith(byId("stick"), byId("knob"), player);
  holdWith(byId("jump"), (isDown) => player.send("pad_south", Number(isDown)));
  holdWith(byId("menu"), (isDown) => sendKey("Escape", isDown));
  lookWith(byId("teacup"), player);
}

/**
 * They would cover the menu and the editor, which have buttons of their own.
 * @param {boolean} isPlaying
 */
export function showTouchControls(isPlaying) {
  byId("touch").style.visibility = isPlaying ? "" : "hidden";
}

/** @param {HTMLElement} controls */
function showOnlyForTouch(controls) {
  controls.hidden = !matchMedia("(pointer: coarse)").matches;
  const stage = byId("stage");
  stage.addEventListener("pointerdown", (event) => (controls.hidden = event.pointerType === "mouse"), {
    capture: true,
  });
  stage.addEventListener("keydown", (event) => (controls.hidden ||= event.isTrusted), { capture: true });
}

/**
 * @param {HTMLElement} stick
 * @param {HTMLElement} knob
 * @param {Player} player
 */
function steerWith(stick, knob, player) {
  const tilt = (right = 0, up = 0) => {
    knob.style.transform = `translate(${right * STICK_REACH}px, ${-up * STICK_REACH}px)`;
    player.send("left_stick", right, up);
  };
  /** @param {PointerEvent} event */
  const move = (event) => {
    const { x, y, width, height } = stick.getBoundingClientRect();
    const right = event.clientX - (x + width / 2);
    const up = y + height / 2 - event.clientY;
    const reach = Math.max(STICK_REACH, Math.hypot(right, up));
    tilt(right / reach, up / reach);
  };
  followPointer(stick, {
    begin(event) {
      focusGame(event);
      move(event);
      return true;
    },
    move,
    end: tilt,
  });
}

/**
 * The game gets these touches too, for its panels and its menu.
 * @param {HTMLElement} canvas
 * @param {Player} player
 */
function lookWith(canvas, player) {
  let last = { x: 0, y: 0 };
  let isDragging = false;
  followPointer(canvas, {
    begin({ clientX: x, clientY: y, pointerType }) {
      last = { x, y };
      isDragging = false;
      return pointerType !== "mouse";
    },
    move({ clientX: x, clientY: y }) {
      isDragging ||= Math.hypot(x - last.x, y - last.y) >= TAP_SLOP;
      if (!isDragging) return;
      player.send("look", x - last.x, y - last.y);
      last = { x, y };
    },
  });
}
