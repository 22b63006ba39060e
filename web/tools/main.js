// The editing tools. They are a script of their own, which only an export with --tools has.

import { element, wordsOf } from "../page/dom.js";
import { Shelf } from "../page/storage.js";
import { unpackLink } from "./link.js";
import { decode, isEditable } from "./mod.js";
import { Project } from "./project.js";
import { Workshop } from "./workshop.js";

/**
 * @import { Player } from "../page/player.js"
 * @import { Game, Tools, ZippedMod } from "../page/types.js"
 */

/**
 * @param {Game} game
 * @param {ZippedMod[]} zipped
 * @param {Player} player
 * @returns {Tools}
 */
export function openTools(game, zipped, player) {
  // Another link to the same page does not load it again by itself.
  addEventListener("hashchange", () => location.reload());
  const { link, shelf, project } = openProject(game, zipped);
  document.head.append(element("style", {}, TOOLS_STYLE));
  const workshop = new Workshop(project, player, DEFINITIONS, link !== null);
  shelf.onChange((name) => workshop.takeFromStore(name));

  /**
   * @param {string} zipName
   * @param {string} path
   */
  const fileAt = (zipName, path) => {
    const mod = project.mods.find(({ file }) => file === zipName);
    return mod && isEditable(path) ? { mod, path } : null;
  };
  // The module is in the middle of a frame when it calls, so the work waits until it has returned.
  return {
    link,
    get mods() {
      return project.mods.map((mod) => ({ ...mod, zip: mod.zip({ compressed: false }) }));
    },
    problems: (json) => queueMicrotask(() => workshop.showProblems(JSON.parse(json))),
    edited(zipName, path, bytes) {
      const file = fileAt(zipName, path);
      const text = decode(bytes);
      if (file) queueMicrotask(() => workshop.takeFromGame(file, text));
    },
    open(zipName, path, line) {
      const file = fileAt(zipName, path);
      if (file) queueMicrotask(() => workshop.show(file, line));
    },
  };
}

/**
 * @param {Game} game
 * @param {ZippedMod[]} zipped
 */
function openProject(game, zipped) {
  try {
    const { name: link = null, edits = [] } = unpackLink(location.hash) ?? {};
    const shelf = new Shelf("edits", game, link);
    return { link, shelf, project: new Project(zipped, edits, shelf) };
  } catch (cause) {
    const what = location.hash ? "this link's edits" : "the game's mods";
    throw new Error(`Cannot open ${what}: ${wordsOf(cause)}.`, { cause });
  }
}
