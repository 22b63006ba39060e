// The game's mods as they are being edited: the published files, under a link's edits, under the visitor's own.

import { isEditable, Mod } from "./mod.js";

/**
 * @import { Shelf } from "../page/storage.js"
 * @import { ZippedMod } from "../page/types.js"
 * @import { Edit } from "./link.js"
 * @typedef {{ mod: Mod, path: string }} File
 */

export class Project {
  #shelf;
  /** @type {Map<string, string>} The link's text of a file, by `nameOf`. */
  #linked = new Map();
  /** @type {Map<string, unknown>} Why a file's last text is not stored, by `nameOf`. */
  unstored = new Map();

  /**
   * @param {ZippedMod[]} zipped
   * @param {Edit[]} linked
   * @param {Shelf} shelf
   */
  constructor(zipped, linked, shelf) {
    this.#shelf = shelf;
    const mods = zipped.map((one) => new Mod(one));
    this.mods = [...mods.filter((mod) => mod.played), ...mods.filter((mod) => !mod.played)];
    for (const { mod: name, path, text } of linked) {
      const mod = this.modNamed(name);
      if (!mod) throw new Error(`it changes a mod called ${name.slice(0, 100)}, which this game does not have`);
      const lines = text.replace(/\r\n?/g, "\n");
      this.#linked.set(nameOf({ mod, path }), lines);
      mod.write(path, lines);
    }
    for (const name of shelf.names()) this.takeStored(name);
  }

  /** @param {string | null} name */
  modNamed(name) {
    return this.mods.find((mod) => mod.name === name);
  }

  /**
   * Takes a file as the browser's store has it.
   * @param {string} name
   * @returns {File | undefined} None if its mod is no longer in the game. The edit then stays in the store.
   */
  takeStored(name) {
    const [modName, ...parts] = name.split("/");
    const mod = this.modNamed(modName);
    const path = parts.join("/");
    if (!mod || !isEditable(path)) return undefined;
    mod.write(path, this.#shelf.read(name) ?? this.startingText({ mod, path }));
    this.unstored.delete(name);
    return { mod, path };
  }

  /**
   * The file before the visitor's own edits.
   * @param {File} file
   */
  startingText(file) {
    return this.#linked.get(nameOf(file)) ?? file.mod.publishedText(file.path);
  }

  /**
   * @param {File} file
   * @param {string} text
   */
  write(file, text) {
    const name = nameOf(file);
    file.mod.write(file.path, text);
    try {
      this.unstored.delete(name);
      if (text !== this.startingText(file)) this.#shelf.write(name, text);
      else if (this.#shelf.read(name) !== null) this.#shelf.remove(name);
    } catch (error) {
      this.unstored.set(name, error);
    }
  }

  /** @returns {Edit[]} All that differs from the published game. */
  edits() {
    return this.mods.flatMap((mod) => [...mod.edits].map(([path, text]) => ({ mod: mod.name, path, text })));
  }
}

/**
 * A mod's name has no slash, so no two files have the same name.
 * @param {File} file
 */
export function nameOf({ mod, path }) {
  return `${mod.name}/${path}`;
}
