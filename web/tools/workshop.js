// Keeps the editor, the browser's store and the running game in step.

import { element, wordsOf } from "../page/dom.js";
import { askForPath, showLink } from "./dialogs.js";
import { Editor } from "./editor.js";
import { packLink } from "./link.js";
import { Pane } from "./pane.js";
import { nameOf } from "./project.js";

/**
 * @import { Player } from "../page/player.js"
 * @import { Problem } from "../page/types.js"
 * @import { Definitions } from "./completion.js"
 * @import { Mod } from "./mod.js"
 * @import { File, Project } from "./project.js"
 */

/** The game gets a change once the typing has paused for this long. The store gets it at once. */
const SAVE_DELAY_MS = 400;

export class Workshop {
  #project;
  #player;
  #pane;
  #editor;
  /** @type {Set<Mod>} The mods with changes that the game does not have yet. */
  #unsent = new Set();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /** @type {Problem[]} */
  #problems = [];

  /**
   * @param {Project} project
   * @param {Player} player
   * @param {Definitions} definitions
   * @param {boolean} isLinked
   */
  constructor(project, player, definitions, isLinked) {
    this.#project = project;
    this.#player = player;
    const commands = {
      add: () => this.#add(),
      revert: () => this.#revert(),
      download: () => this.#download(),
      share: () => this.#share(),
    };
    this.#pane = new Pane(commands, isLinked);
    const files = this.#files();
    const first = files.find(({ mod, path }) => mod.edits.has(path)) ?? files[0];
    this.#editor = new Editor(this.#pane.editorPlace, first, definitions, (file, text) => {
      project.write(file, text);
      this.#sendSoon(file.mod);
      this.#showState();
    });
    // Editing by hand must start from the newest text, or it would write over what was just typed.
    this.#pane.editorPlace.addEventListener("focusout", () => this.#send());
    addEventListener("beforeunload", (event) => project.unstored.size > 0 && event.preventDefault());
    this.#showState();
  }

  /**
   * @param {File} file
   * @param {number | null} [line]
   */
  show(file, line) {
    this.#pane.showCode(true);
    this.#editor.show(file, line);
    this.#showState();
    this.#markErrors();
  }

  /**
   * Takes a change that the game has made.
   * @param {File} file
   * @param {string} text
   */
  takeFromGame(file, text) {
    this.#project.write(file, text);
    this.#editor.show(file);
    this.#editor.follow();
    this.#showState();
    this.#markErrors();
  }

  /** @param {string} name A file that another tab has stored. */
  takeFromStore(name) {
    const file = this.#project.takeStored(name);
    if (file) this.#changed(file);
  }

  /** @param {Problem[]} problems */
  showProblems(problems) {
    this.#problems = problems;
    const rows = problems.map((problem) => {
      const file = this.#fileOf(problem);
      return { text: problem.text, onclick: file && (() => this.#edit(file, problem.line)) };
    });
    this.#pane.listProblems(rows);
    this.#markErrors();
  }

  #files() {
    return this.#project.mods.flatMap((mod) => mod.paths().map((path) => ({ mod, path })));
  }

  /** @param {Problem} problem */
  #fileOf(problem) {
    return this.#files().find(({ mod, path }) => mod.name === problem.mod && path === problem.file);
  }

  /**
   * @param {File} file
   * @param {number | null} [line]
   */
  #edit(file, line) {
    this.show(file, line);
    this.#editor.focus();
  }

  /** @param {File} file It has changed outside both the editor and the game. */
  #changed(file) {
    this.#editor.follow();
    this.#sendSoon(file.mod);
    this.#showState();
  }

  /** @param {Mod} mod */
  #sendSoon(mod) {
    this.#unsent.add(mod);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#send(), SAVE_DELAY_MS);
  }

  #send() {
    for (const mod of this.#unsent) this.#player.saveMod(mod.file, mod.zip({ compressed: false }));
    this.#unsent.clear();
  }

  #showState() {
    const current = this.#editor.file;
    const files = this.#files();
    const isNew = !files.some((file) => nameOf(file) === nameOf(current));
    this.#pane.listFiles(isNew ? [...files, current] : files, current, (file) => this.show(file));
    const [cause] = this.#project.unstored.values();
    this.#pane.tell(cause ? `Your edits will not outlast this page: ${wordsOf(cause)}. Zip or Share keeps them.` : "");
  }

  #markErrors() {
    const { mod, path } = this.#editor.file;
    const own = this.#problems.filter((problem) => problem.mod === mod.name && problem.file === path);
    this.#editor.markErrors(own.flatMap(({ line, text }) => (line ? [{ line, text }] : [])));
  }

  #add() {
    const { mod } = this.#editor.file;
    askForPath(mod.name, (path) => this.#edit({ mod, path }));
  }

  /** The editor can undo it, so it asks no question. */
  #revert() {
    const { file } = this.#editor;
    this.#project.write(file, this.#project.startingText(file));
    this.#changed(file);
  }

  #download() {
    const { mod } = this.#editor.file;
    const zip = new Blob([mod.zip({ compressed: true }).slice()], { type: "application/zip" });
    const href = URL.createObjectURL(zip);
    element("a", { href, download: `${mod.name}.zip` }).click();
    // A browser may read it only once the visitor has agreed to the download.
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  #share() {
    const edits = this.#project.edits();
    const address = new URL(location.href);
    try {
      address.hash = packLink(edits);
    } catch (error) {
      return this.#pane.tell(`Send the zip instead: ${wordsOf(error)}.`);
    }
    showLink(
      address.href,
      edits.length ? "This link holds the edits:" : "Nothing is edited, so this is the game's link:",
    );
  }
}
