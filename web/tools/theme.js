// The editor's colours. The variables are those of page.css.

import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

export const theme = [
  EditorView.theme(
    {
      "&": { height: "100%" },
      "&.cm-focused": { outline: "none" },
      ".cm-scroller": { fontFamily: "ui-monospace, Menlo, Consolas, monospace" },
      ".cm-gutters": { background: "var(--back)", color: "var(--faint)", border: "none" },
      ".cm-activeLine": { background: "#ffffff0d" },
      "&.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": { background: "#35507f" },
      ".cm-tooltip": { background: "var(--raised)", maxWidth: "min(36em, 90vw)" },
      ".cm-lintRange-error": { backgroundColor: "#ff544433" },
    },
    { dark: true },
  ),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.comment, color: "var(--faint)" },
      { tag: tags.keyword, color: "#c9a7ff" },
      { tag: tags.string, color: "#a5dd8f" },
      { tag: [tags.number, tags.atom], color: "var(--accent)" },
      { tag: [tags.standard(tags.variableName), tags.propertyName], color: "#85c8ff" },
    ]),
  ),
];
