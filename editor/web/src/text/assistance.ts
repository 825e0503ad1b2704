// Completion, hover and go-to-definition. The server answers them about the saved file.

import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  completionStatus,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { type Extension, Prec } from "@codemirror/state";
import { EditorView, hoverTooltip, keymap, type Tooltip } from "@codemirror/view";
import { api, type HoverPart, messageOf, type TextLocation } from "../api";
import { toast } from "../store";
import { positionOf, spanOf } from "./positions";

export interface Subject {
  file: string;
  /** Resolves once the server has what has been typed. */
  flush: () => Promise<void>;
  go: (location: TextLocation) => void;
}

const MORE_OF_A_WORD = /^[\p{L}\p{M}\p{N}_]*$/u;

export function assistance(subject: Subject): Extension {
  return [
    // Nothing is picked unasked, so that Enter after a whole word starts a new row.
    autocompletion({
      override: [(context) => complete(subject, context)],
      selectOnOpen: false,
      interactionDelay: 0,
      icons: false,
      optionClass: (option) => `wag-${option.type}`,
    }),
    hoverTooltip((view, offset) => hover(subject, view, offset), { hideOnChange: true }),
    Prec.high(
      keymap.of([
        { key: "Tab", run: acceptFirst },
        { key: "F12", run: (view) => define(subject, view, view.state.selection.main.head) },
      ]),
    ),
    EditorView.domEventHandlers({
      mousedown(event, view) {
        const offset = event.ctrlKey || event.metaKey ? view.posAtCoords(event) : null;
        return offset !== null && event.button === 0 && define(subject, view, offset);
      },
    }),
  ];
}

/** While the list is being fetched, Tab does nothing, rather than indent the row. */
function acceptFirst(view: EditorView): boolean {
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  return acceptCompletion(view) || completionStatus(view.state) !== null;
}

async function complete(
  { file, flush }: Subject,
  { state, pos, explicit }: CompletionContext,
): Promise<CompletionResult | null> {
  if (!explicit && !state.sliceDoc(state.doc.lineAt(pos).from, pos).trim()) return null;
  await flush();
  const found = await api.complete(file, positionOf(state.doc, pos)).catch(() => null);
  if (!found) return null;
  const { from } = spanOf(state.doc, found.range);
  const typed = state.sliceDoc(from, pos);
  if (!explicit && !typed && /\s/.test(state.sliceDoc(pos - 1, pos)) && found.items.length > 50) {
    return null;
  }
  return {
    from,
    options: found.items.map(({ text, kind, detail }) => ({
      label: text,
      type: kind,
      ...(detail && { detail }),
    })),
    validFor: (text) => text.startsWith(typed) && MORE_OF_A_WORD.test(text.slice(typed.length)),
  };
}

async function hover(
  { file, flush }: Subject,
  view: EditorView,
  offset: number,
): Promise<Tooltip | null> {
  const { doc } = view.state;
  await flush();
  const found = await api.hover(file, positionOf(doc, offset)).catch(() => null);
  if (!found || view.state.doc !== doc) return null;
  const { from, to } = spanOf(doc, found.range);
  return { pos: from, end: to, create: () => ({ dom: card(found.parts) }) };
}

function card(parts: HoverPart[]): HTMLElement {
  const dom = Object.assign(document.createElement("div"), { className: "text-hover" });
  for (const { words, script } of parts) {
    dom.append(Object.assign(document.createElement("p"), { textContent: words, dir: "auto" }));
    if (script) dom.append(Object.assign(document.createElement("pre"), { textContent: script }));
  }
  return dom;
}

function define({ file, flush, go }: Subject, view: EditorView, offset: number): true {
  const at = positionOf(view.state.doc, offset);
  flush()
    .then(() => api.definition(file, at))
    .then(
      ([first]) => (first ? go(first) : toast("Nothing is declared under this name.")),
      (error) => toast(messageOf(error), "error"),
    );
  return true;
}
