// The running module. Calls before its start or after its end do nothing.

import { showFailure } from "./cover.js";
import { wordsOf } from "./dom.js";

/** @import { Host, Teacup, ZippedMod } from "./types.js" */

export class Player {
  /** @type {Teacup | null} */
  #running = null;

  /**
   * @param {Teacup} teacup
   * @param {ZippedMod[]} mods
   * @param {Omit<Host, "failed">} host
   * @param {object} options
   */
  start(teacup, mods, host, options) {
    for (const mod of mods) teacup.put_mod(mod.file, mod.zip);
    this.#running = teacup;
    teacup.start({ ...host, failed: (text) => this.stop(`The game has stopped: ${text}`) }, JSON.stringify(options));
    // The first frames can take seconds, and what the mods saved as they loaded must not wait for them.
    this.leave();
  }

  /** @param {string} reason */
  stop(reason) {
    this.#running = null;
    showFailure(reason);
  }

  /**
   * @param {string} fileName
   * @param {Uint8Array} zip
   */
  saveMod(fileName, zip) {
    this.#call((teacup) => teacup.put_mod(fileName, zip));
  }

  /**
   * @param {string} source
   * @param {number} x
   */
  send(source, x, y = 0) {
    this.#call((teacup) => teacup.send(source, x, y));
  }

  /** @param {number} frames */
  mix(frames) {
    return this.#call((teacup) => teacup.mix(frames));
  }

  leave() {
    this.#call((teacup) => teacup.leave());
  }

  /**
   * @template Result
   * @param {(teacup: Teacup) => Result} call
   */
  #call(call) {
    try {
      return this.#running && call(this.#running);
    } catch (error) {
      this.stop(`The game has stopped: ${wordsOf(error)}`);
      return null;
    }
  }
}
