// Draws what the server says of a script: colours, the direction of its prose, and problems.

import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, Direction, EditorView } from "@codemirror/view";
import type { TextMarks, TextRange, Token } from "../api";
import { spanOf } from "./positions";

interface Drawn {
  colours: DecorationSet;
  isolates: DecorationSet;
  /** The markup in those, which stays left to right. */
  tags: DecorationSet;
}

const RIGHT_TO_LEFT =
  /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
const SPOKEN: Token["kind"][] = ["text", "choice", "speaker"];
const isolate = Decoration.mark({
  attributes: { dir: "rtl" },
  bidiIsolate: Direction.RTL,
  inclusiveEnd: true,
});
const upright = Decoration.mark({ attributes: { dir: "ltr" }, bidiIsolate: Direction.LTR });
const redrawn = StateEffect.define<Drawn>();

export const marks = StateField.define<Drawn>({
  create: () => ({ colours: Decoration.none, isolates: Decoration.none, tags: Decoration.none }),
  update: ({ colours, isolates, tags }, { effects, changes }) =>
    effects.find((effect) => effect.is(redrawn))?.value ?? {
      colours: colours.map(changes),
      isolates: isolates.map(changes),
      tags: tags.map(changes),
    },
  provide: (field) => [
    EditorView.decorations.from(field, (drawn) => drawn.colours),
    EditorView.outerDecorations.from(field, (drawn) => drawn.isolates),
    EditorView.bidiIsolatedRanges.from(field, (drawn) => drawn.isolates),
    EditorView.decorations.from(field, (drawn) => drawn.tags),
    EditorView.bidiIsolatedRanges.from(field, (drawn) => drawn.tags),
  ],
});

function rangeOf({ line, start, length }: Token): TextRange {
  return { start: { line, character: start }, end: { line, character: start + length } };
}

function decorate(doc: Text, ranges: [TextRange, Decoration][]): DecorationSet {
  const placed = ranges.flatMap(([range, decoration]) => {
    const { from, to } = spanOf(doc, range);
    return from < to ? [decoration.range(from, to)] : [];
  });
  return Decoration.set(placed, true);
}

/** The first letter decides, but not one in a value or in markup. */
function isRightToLeft(doc: Text, range: TextRange, tokens: Token[]): boolean {
  const textOf = (part: TextRange): string => {
    const { from, to } = spanOf(doc, part);
    return doc.sliceString(from, to);
  };
  if (!RIGHT_TO_LEFT.test(textOf(range))) return false;
  const spoken = tokens.filter(
    ({ line, start, kind }) =>
      line === range.start.line && start >= range.start.character && SPOKEN.includes(kind),
  );
  const [letter = ""] = /\p{L}/u.exec(spoken.map(rangeOf).map(textOf).join("")) ?? [];
  return RIGHT_TO_LEFT.test(letter);
}

export function draw(view: EditorView, { tokens, prose, problems }: TextMarks): void {
  const { doc } = view.state;
  const colours = decorate(
    doc,
    tokens.map((token) => [rangeOf(token), Decoration.mark({ class: `wag-${token.kind}` })]),
  );
  const speakers = tokens.filter((token) => token.kind === "speaker").map(rangeOf);
  const turned = [...prose, ...speakers].filter((range) => isRightToLeft(doc, range, tokens));
  const isolates = decorate(
    doc,
    turned.map((range) => [range, isolate]),
  );
  const lines = new Set(turned.map((range) => range.start.line));
  const markup = tokens.filter((token) => token.kind === "markup" && lines.has(token.line));
  const tags = decorate(
    doc,
    markup.map((token) => [rangeOf(token), upright]),
  );
  const diagnostics = problems.map(
    ({ range, isError, message, help }): Diagnostic => ({
      ...spanOf(doc, range),
      severity: isError ? "error" : "warning",
      message: help ? `${message}\n${help}` : message,
    }),
  );
  view.dispatch(setDiagnostics(view.state, diagnostics), {
    effects: redrawn.of({ colours, isolates, tags }),
  });
}
