// Edits as the end of a link. A browser does not send that part to the host.

import { Inflate, deflateSync } from "fflate";
import { isEditable } from "./mod.js";

/** @typedef {{ mod: string, path: string, text: string }} Edit */

const PREFIX = "#edits=";
/** Firefox opens no address over 1 MB. */
const LONGEST_LINK = 1_000_000;
const MOST_UNPACKED = 4_000_000;
const MOST_FILES = 1000;
/** Deflate unpacks to at most 1,032 times its size, so this much overshoots the limit by a megabyte at most. */
const PIECE = 1000;

/**
 * @param {Edit[]} edits
 * @returns {string} What follows the page's address.
 */
export function packLink(edits) {
  if (edits.length === 0) return "";
  const json = new TextEncoder().encode(JSON.stringify(edits));
  const letters = Array.from(deflateSync(json, { level: 9 }), (byte) => String.fromCharCode(byte));
  const link = PREFIX + btoa(letters.join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  if (link.length > LONGEST_LINK || json.length > MOST_UNPACKED || edits.length > MOST_FILES) {
    throw new Error("the edits are too large for a link");
  }
  return link;
}

/**
 * @param {string} hash The end of the address, from its `#`.
 * @returns {{ name: string, edits: Edit[] } | null} `name` keeps its saves apart from another link's.
 */
export function unpackLink(hash) {
  if (!hash.startsWith(PREFIX)) return null;
  let edits;
  try {
    edits = JSON.parse(unpack(hash.slice(PREFIX.length)));
  } catch (cause) {
    if (cause instanceof RangeError) throw cause;
    throw new Error("it is damaged, or was cut short on its way", { cause });
  }
  if (!Array.isArray(edits) || edits.length > MOST_FILES || !edits.every(isEdit)) {
    throw new Error("it holds something other than a mod's scripts");
  }
  return { name: fingerprint(hash), edits };
}

/** @param {string} base64 */
function unpack(base64) {
  const letters = atob(base64.replaceAll("-", "+").replaceAll("_", "/"));
  const packed = Uint8Array.from(letters, (letter) => letter.charCodeAt(0));
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let text = "";
  let bytes = 0;
  const unpacker = new Inflate((part, isLast) => {
    bytes += part.length;
    if (bytes > MOST_UNPACKED) throw new RangeError(`it unpacks to more than ${MOST_UNPACKED / 1e6} MB`);
    text += decoder.decode(part, { stream: !isLast });
  });
  for (let start = 0; start < packed.length; start += PIECE) {
    unpacker.push(packed.subarray(start, start + PIECE), start + PIECE >= packed.length);
  }
  return text;
}

/**
 * @param {any} edit
 * @returns {edit is Edit}
 */
function isEdit(edit) {
  const isText = [edit?.mod, edit?.path, edit?.text].every((field) => typeof field === "string");
  return isText && isEditable(edit.path);
}

/**
 * FNV-1a. The browser's own hashes are missing from a page that did not come by HTTPS.
 * @param {string} text
 */
function fingerprint(text) {
  let hash = 0xcbf29ce484222325n;
  for (const letter of text) hash = BigInt.asUintN(64, (hash ^ BigInt(letter.charCodeAt(0))) * 0x100000001b3n);
  return hash.toString(16);
}
