// Loading the files that lie beside the page.

import { parse } from "smol-toml";
import { wordsOf } from "./dom.js";

/** @import { Game, Listing, Teacup, ZippedMod } from "./types.js" */

const DATA = "game.data/";
const MODULE = "teacup_bg.wasm";

/**
 * @param {string} path
 * @param {(bytes: number) => void} [onBytes] Is given the size of each part that arrives.
 */
async function download(path, onBytes) {
  try {
    // The host is always asked, so that the files of two uploads are never mixed.
    const response = await fetch(path, { cache: "no-cache" });
    if (!response.ok) throw new Error(`the host answered ${response.status}`);
    const counter = new TransformStream({
      transform(part, output) {
        onBytes?.(part.length);
        output.enqueue(part);
      },
    });
    return new Uint8Array(await new Response(response.body?.pipeThrough(counter)).arrayBuffer());
  } catch (cause) {
    const advice =
      origin === "null"
        ? "The frame around this page needs “allow-same-origin” in its sandbox, unless the host allows other origins."
        : "Check the connection, and that the whole folder was uploaded.";
    throw new Error(`Cannot load ${path}: ${wordsOf(cause)}. ${advice}`, { cause });
  }
}

/** @param {string} path */
export async function downloadText(path) {
  return new TextDecoder().decode(await download(path));
}

/**
 * @template Parsed
 * @param {string} path
 * @param {(text: string) => Parsed} parseText
 */
async function downloadParsed(path, parseText) {
  const text = await downloadText(path);
  try {
    return parseText(text);
  } catch (cause) {
    throw new Error(`Cannot read ${path}: ${wordsOf(cause)}`, { cause });
  }
}

/**
 * Imports a module. It is downloaded first, since `import` takes a stale copy and gives no reason for a failure.
 * @param {string} path
 */
export async function downloadScript(path) {
  await download(path);
  return import(new URL(path, location.href).href);
}

/** @param {string} description The text of game.toml. */
function describe(description) {
  const { title, id, former_ids: formerIds = [] } = parse(description.replace(/\r\n?/g, "\n"));
  if (typeof title !== "string" || typeof id !== "string" || !Array.isArray(formerIds)) {
    throw new Error("its title and id must be text, and its former_ids a list");
  }
  return { description, title, ids: [id, ...formerIds.map(String)] };
}

/** @returns {Promise<Game>} */
export async function downloadGame() {
  const [described, listing] = await Promise.all([
    downloadParsed(`${DATA}game.toml`, describe),
    downloadParsed(`${DATA}web.json`, (text) => /** @type {Listing} */ (JSON.parse(text))),
  ]);
  return { ...described, listing };
}

/**
 * Starts on the large files. A host that compresses them does not tell their sizes, so the listing does.
 * @param {Listing} listing
 * @param {(share: number) => void} onProgress
 * @returns {[Promise<Teacup>, Promise<ZippedMod[]>]}
 */
export function downloadModuleAndMods(listing, onProgress) {
  const total = listing.mods.reduce((sum, mod) => sum + mod.bytes, listing.module_bytes);
  let arrived = 0;
  /** @param {number} bytes */
  const count = (bytes) => onProgress(Math.min(1, (arrived += bytes) / total));

  const module = Promise.all([downloadScript("teacup.js"), download(MODULE, count)]).then(async ([teacup, bytes]) => {
    if (bytes.length !== listing.module_bytes) {
      throw new Error(`${MODULE} has ${bytes.length} bytes of ${listing.module_bytes}. Upload the whole folder again.`);
    }
    await teacup.default({ module_or_path: bytes });
    return teacup;
  });
  const mods = listing.mods.map(async ({ name, file, played }) => {
    return { name, file, played, zip: await download(DATA + encodeURIComponent(file), count) };
  });
  return [module, Promise.all(mods)];
}
