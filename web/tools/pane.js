// The elements beside the game: its keys as buttons, the list of files, the editor's place, and the errors.

import { sendKey } from "../page/canvas.js";
import { element } from "../page/dom.js";
import { holdWith } from "../page/pointer.js";
import { nameOf } from "./project.js";

/** @import { File } from "./project.js" */

/** The keys are those that `base` binds. */
const GAME_KEYS = [
  { label: "Pause", key: "KeyP", title: "Pause or go on (P)" },
  { label: "Rewind", key: "KeyR", title: "Hold to rewind (R)" },
  { label: "Restart", key: "F5", title: "Start the level again (F5)" },
  { label: "Arrange", key: "Tab", title: "Move things by hand (Tab)" },
];

export class Pane {
  editorPlace = element("div", { id: "editor" });
  #files = element("select", { id: "files", ariaLabel: "File" });
  #notice = element("p", { id: "notice", role: "alert", hidden: true });
  #problems = element("div", { id: "problems", role: "log", ariaLabel: "Errors" });
  #toggle = element("button", { onclick: () => this.showCode(this.#code.hidden === true) }, "Hide code");
  #code;

  /**
   * @param {Record<"add" | "revert" | "download" | "share", () => void>} commands
   * @param {boolean} isLinked
   */
  constructor(commands, isLinked) {
    const keys = GAME_KEYS.map(({ label, key, title }) => {
      const button = element("button", { title }, label);
      holdWith(button, (isDown) => sendKey(key, isDown));
      return button;
    });
    const fileBar = element(
      "div",
      { className: "bar" },
      this.#files,
      element("button", { onclick: commands.add, title: "Add a script" }, "New"),
      element("button", { onclick: commands.revert, title: "Take back your edits of this file" }, "Revert"),
      element("button", { onclick: commands.download, title: "Download this mod, with the edits" }, "Zip"),
      element("button", { onclick: commands.share, title: "Make a link that holds the edits" }, "Share"),
    );
    const ownCopy = element("a", { href: location.pathname + location.search }, "Open your own copy");
    const linked = element("p", { id: "linked", hidden: !isLinked }, "This is a shared link's code. ", ownCopy);
    this.#code = element("div", { id: "code" }, fileBar, linked, this.editorPlace, this.#problems);
    const gameBar = element("div", { className: "bar" }, ...keys, this.#toggle);
    document.body.append(element("aside", { id: "tools" }, gameBar, this.#notice, this.#code));
    this.showCode(true);
  }

  /** @param {boolean} isShown */
  showCode(isShown) {
    this.#code.hidden = !isShown;
    this.#toggle.textContent = isShown ? "Hide code" : "Show code";
    document.body.classList.toggle("with-code", isShown);
  }

  /**
   * @param {File[]} files
   * @param {File} current
   * @param {(file: File) => void} onChoose
   */
  listFiles(files, current, onChoose) {
    const hasSeveralMods = files.some(({ mod }) => mod !== current.mod);
    const options = files.map((file) => {
      const label = (file.mod.edits.has(file.path) ? "• " : "") + (hasSeveralMods ? nameOf(file) : file.path);
      return element("option", { value: nameOf(file), selected: nameOf(file) === nameOf(current) }, label);
    });
    this.#files.replaceChildren(...options);
    this.#files.onchange = () => onChoose(files[this.#files.selectedIndex]);
  }

  /** @param {{ text: string, onclick?: () => void }[]} problems */
  listProblems(problems) {
    const rows = problems.map(({ text, onclick }) => element("button", { onclick, disabled: !onclick }, text));
    this.#problems.replaceChildren(...rows);
  }

  /** @param {string} words None takes the notice away. */
  tell(words) {
    if (this.#notice.textContent !== words) this.#notice.textContent = words;
    this.#notice.hidden = !words;
  }
}
