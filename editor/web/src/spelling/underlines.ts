// Unknown words in the Text pane.

import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap } from "@codemirror/view";
import { api, type Misspelt } from "../api";
import { toast } from "../store";
import { positionOf, spanOf } from "../text/positions";
import { showRemedies } from "./Remedies";

const TITLE = "Not in the dictionary. Right-click it, or press Ctrl+. in it.";
const redrawn = StateEffect.define<DecorationSet>();

const underlined = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (marks, { effects, changes }) =>
    effects.find((effect) => effect.is(redrawn))?.value ?? marks.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** `flush` resolves once the server has what has been typed. */
export function underlines(flush: () => Promise<void>): Extension {
  const offer = (view: EditorView, offset: number | null): boolean => {
    const found = offset === null ? undefined : misspeltAt(view, offset);
    if (found) void flush().then(() => offerRemedies(view, found));
    return found !== undefined;
  };
  return [
    underlined,
    keymap.of([{ key: "Mod-.", run: (view) => offer(view, view.state.selection.main.head) }]),
    EditorView.domEventHandlers({
      contextmenu: (event, view) =>
        event.target instanceof Element &&
        event.target.closest(".misspelt") !== null &&
        offer(view, view.posAtCoords(event)),
    }),
  ];
}

/** With its present range, which typing may have moved. */
function misspeltAt({ state }: EditorView, offset: number): Misspelt | undefined {
  let found: Misspelt | undefined;
  state.field(underlined).between(offset, offset, (from, to, { spec }) => {
    const range = { start: positionOf(state.doc, from), end: positionOf(state.doc, to) };
    found = { ...spec.misspelt, range, row: state.doc.lineAt(from).text };
  });
  return found;
}

/** The change is made as if typed, so that the pane's own undo takes it back. */
function offerRemedies(view: EditorView, of: Misspelt): void {
  const { doc } = view.state;
  showRemedies(of, ({ range, text }) => {
    if (view.state.doc !== doc) return toast("The text has just changed. Try again.", "error");
    view.dispatch({ changes: { ...spanOf(doc, range), insert: text }, userEvent: "input.respell" });
    view.focus();
  });
}

/** Marks the lines from `from` up to `to` of a saved text, unless the answer is no longer wanted. */
export async function underline(
  view: EditorView,
  { file, from, to }: { file: string; from: number; to: number },
  isWanted: () => boolean,
): Promise<void> {
  const found = await api.misspelt(file, from, to).catch(() => null);
  if (!found || !isWanted()) return;
  const marks = found.flatMap((misspelt) => {
    const { from, to } = spanOf(view.state.doc, misspelt.range);
    const mark = Decoration.mark({ class: "misspelt", attributes: { title: TITLE }, misspelt });
    return from < to ? [mark.range(from, to)] : [];
  });
  view.dispatch({ effects: redrawn.of(Decoration.set(marks, true)) });
}
