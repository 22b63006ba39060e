// The text editor, which keeps each file's undo history and cursor.

import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from "@codemirror/commands";
import { bracketMatching, indentOnInput, StreamLanguage } from "@codemirror/language";
import { lua } from "@codemirror/legacy-modes/mode/lua";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, Transaction } from "@codemirror/state";
import { drawSelection, EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { suggest } from "./completion.js";
import { nameOf } from "./project.js";
import { theme } from "./theme.js";

/**
 * @import { CompletionSource } from "@codemirror/autocomplete"
 * @import { Definitions } from "./completion.js"
 * @import { File } from "./project.js"
 */

const COMMON = [
  theme,
  lineNumbers(),
  history(),
  drawSelection(),
  highlightActiveLine(),
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ "aria-label": "The file's text" }),
  keymap.of([
    // Every change is saved anyway, and the browser would offer to save the page.
    { key: "Mod-s", run: () => true },
    { key: "Tab", run: acceptCompletion },
    indentWithTab,
    ...closeBracketsKeymap,
    ...defaultKeymap,
    ...searchKeymap,
    ...historyKeymap,
  ]),
];

export class Editor {
  /** @type {Map<string, EditorState>} The files that have been shown, but for the one that is. */
  #others = new Map();
  #view;
  #completion;
  #onEdit;

  /**
   * @param {HTMLElement} parent
   * @param {File} file
   * @param {Definitions} definitions
   * @param {(file: File, text: string) => void} onEdit Is told of every change but those of `follow`.
   */
  constructor(parent, file, definitions, onEdit) {
    /** @type {CompletionSource} */
    const source = ({ state, pos, explicit }) => suggest(definitions, state.doc.toString(), pos, explicit);
    this.#completion = autocompletion({ override: [source] });
    this.#onEdit = onEdit;
    this.file = file;
    this.#view = new EditorView({ parent, state: this.#newState(file) });
  }

  /** @param {File} file */
  #newState(file) {
    const isManifest = file.path.endsWith(".toml");
    const language = isManifest ? StreamLanguage.define(toml) : [StreamLanguage.define(lua), this.#completion];
    const listener = EditorView.updateListener.of(({ transactions, state }) => {
      const isEdited = transactions.some((one) => one.docChanged && !one.annotation(Transaction.remote));
      if (isEdited) this.#onEdit(file, state.doc.toString());
    });
    return EditorState.create({ doc: file.mod.text(file.path), extensions: [COMMON, language, listener] });
  }

  /**
   * @param {File} file
   * @param {number | null} [line]
   */
  show(file, line) {
    const view = this.#view;
    if (nameOf(file) !== nameOf(this.file)) {
      this.#others.set(nameOf(this.file), view.state);
      this.file = file;
      view.setState(this.#others.get(nameOf(file)) ?? this.#newState(file));
      this.follow();
    }
    const anchor = line ? this.#line(line).from : view.state.selection.main.head;
    view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
  }

  focus() {
    this.#view.focus();
  }

  /** Takes on what something else has written to the file, as a step that can be undone. */
  follow() {
    const changes = difference(this.#view.state.doc.toString(), this.file.mod.text(this.file.path));
    if (!changes) return;
    const annotations = [Transaction.remote.of(true), isolateHistory.of("full")];
    this.#view.dispatch({ changes, annotations, effects: EditorView.scrollIntoView(changes.from, { y: "nearest" }) });
  }

  /** @param {{ line: number, text: string }[]} errors All those of the file that shows. */
  markErrors(errors) {
    const marks = errors.map(({ line, text }) => {
      const { from, to } = this.#line(line);
      return { from, to, message: text, severity: /** @type {const} */ ("error") };
    });
    this.#view.dispatch(setDiagnostics(this.#view.state, marks));
  }

  /** @param {number} number It may be of an earlier text, which had more lines. */
  #line(number) {
    const { doc } = this.#view.state;
    return doc.line(Math.min(Math.max(number, 1), doc.lines));
  }
}

/**
 * The one change that makes a text into another, and leaves their common ends, with any cursor there, alone.
 * @param {string} old
 * @param {string} wanted
 */
function difference(old, wanted) {
  if (old === wanted) return null;
  const shortest = Math.min(old.length, wanted.length);
  let head = 0;
  while (head < shortest && old[head] === wanted[head]) head++;
  let tail = 0;
  while (head + tail < shortest && old.at(-1 - tail) === wanted.at(-1 - tail)) tail++;
  return { from: head, to: old.length - tail, insert: wanted.slice(head, wanted.length - tail) };
}
