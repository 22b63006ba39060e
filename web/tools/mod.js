// One mod's files, with the edits that have been made to them.

import { unzipSync, zipSync } from "fflate";

/** @import { ZippedMod } from "../page/types.js" */

const BYTE_ORDER_MARK = "\ufeff";
/** The first date that a zip can hold, which is also what `teacup pack` writes. */
const UNDATED = new Date(1980, 0, 1);

/**
 * Whether the editor, or a link, may write a file at this path.
 * @param {string} path
 */
export function isEditable(path) {
  // The other names are those that a mod leaves out, or that some system reads as more than a name.
  const isPlain = (/** @type {string} */ name) => /^[^.#]/.test(name) && !/[\\:\p{Cc}]/u.test(name);
  return path.length <= 250 && path.split("/").every(isPlain) && (/\.lua$/i.test(path) || path === "mod.toml");
}

/**
 * A file as the editor has it, with no byte-order mark and one kind of line ending.
 * @param {Uint8Array} bytes
 */
export function decode(bytes) {
  return new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n");
}

/**
 * @param {string} text
 * @param {Uint8Array | undefined} original Gives the byte-order mark and the line ending.
 */
function encode(text, original) {
  const before = new TextDecoder("utf-8", { ignoreBOM: true }).decode(original);
  const mark = before.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
  return new TextEncoder().encode(mark + text.replaceAll("\n", before.match(/\r\n?|\n/)?.[0] ?? "\n"));
}

export class Mod {
  /** @type {Map<string, string>} The text of each file that differs from the published one. */
  edits = new Map();
  #published;
  #zip;

  /** @param {ZippedMod} zipped */
  constructor({ name, file, played, zip }) {
    this.name = name;
    this.file = file;
    this.played = played;
    this.#zip = zip;
    this.#published = new Map(Object.entries(unzipSync(zip)));
  }

  /** The files that can be edited, with main.lua first. */
  paths() {
    const paths = [...new Set([...this.#published.keys(), ...this.edits.keys()])].filter(isEditable).sort();
    return [...paths.filter((path) => path === "main.lua"), ...paths.filter((path) => path !== "main.lua")];
  }

  /**
   * A file that was not published counts as empty, so emptying a new file deletes it.
   * @param {string} path
   */
  publishedText(path) {
    return decode(this.#published.get(path) ?? new Uint8Array());
  }

  /** @param {string} path */
  text(path) {
    return this.edits.get(path) ?? this.publishedText(path);
  }

  /**
   * @param {string} path
   * @param {string} text
   */
  write(path, text) {
    if (text === this.publishedText(path)) this.edits.delete(path);
    else this.edits.set(path, text);
  }

  /** @param {{ compressed: boolean }} options A zip that only goes to the game is quicker left as it is. */
  zip({ compressed }) {
    if (this.edits.size === 0) return this.#zip;
    const files = new Map(this.#published);
    for (const [path, text] of this.edits) files.set(path, encode(text, this.#published.get(path)));
    return zipSync(Object.fromEntries(files), { level: compressed ? 6 : 0, mtime: UNDATED });
  }
}
