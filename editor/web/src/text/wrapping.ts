// Wraps long rows beneath their own indentation, since that is what shows a script's blocks.

import { countColumn, type Extension, type Range } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin } from "@codemirror/view";

function hang({ state, viewport }: EditorView): DecorationSet {
  const rows: Range<Decoration>[] = [];
  for (let at = viewport.from; at <= viewport.to; ) {
    const { from, to, text } = state.doc.lineAt(at);
    const indent = /^[ \t]*/.exec(text)?.[0] ?? "";
    // Tab stops count from the hanging edge, so that must lie on one.
    const columns =
      countColumn(indent, state.tabSize) + (indent.includes("\t") ? state.tabSize : 2);
    rows.push(Decoration.line({ attributes: { style: `--hang: ${columns}ch` } }).range(from));
    at = to + 1;
  }
  return Decoration.set(rows);
}

const hanging = ViewPlugin.define(
  (view) => ({
    rows: hang(view),
    update(update) {
      if (update.docChanged || update.viewportChanged) this.rows = hang(update.view);
    },
  }),
  { decorations: (plugin) => plugin.rows },
);

export const wrapping: Extension = [EditorView.lineWrapping, hanging];
