// The row that is being typed. It lives apart from the graph, so that no refresh can disturb it.

import { create } from "zustand";
import type { NewStatement, Spot, Statement, View } from "../api";
import type { Item } from "../graph/outline";
import { useProject } from "../project";
import { keep, release } from "../unsaved/ledger";
import { joinGap, partGap } from "./piece";
import { partDirection, withDirection } from "./speaker";

export type Kind = NewStatement["kind"];

export interface Typed {
  kind: Kind;
  /** Whether a star made it a choice. That may turn out to be the first of `*sigh*`. */
  isStarred?: boolean;
  /** With any direction, in round brackets. */
  speaker: string;
  /** The blank before a piece's words, which `text` is then without. */
  gap?: string;
  text: string;
  once: boolean;
}

/** Where typing goes on after a row: below it, in its block, after its parent, or nowhere. */
export type Next = "below" | "inside" | "out" | "stop";

export interface Held {
  typed: Typed;
  /** How much deeper it was typed than the row before it: one at most, and less to step out. */
  deeper: number;
}

export type Place = Spot | { kind: "over"; key: string; was: Typed };

export interface Draft {
  /** In the ledger of unsaved words. */
  id: string;
  view: View;
  file: string;
  card: string;
  place: Place;
  /** The key that it was opened at and its `whichIs`, until something is written. */
  opened: { key: string; which: string | null } | null;
  typed: Typed;
  /** The speaker that the row began with. */
  offered: string;
  /** Whether the caret has left Speaker. */
  isNamed: boolean;
  /** The kinds of the rows around it, outermost first. */
  around: Kind[];
  /** Entered, and on their way to the server. */
  sent: { typed: Typed; next: Next }[];
  /** Typed after a row that was then refused. They come back one by one. */
  held: Held[];
  /** The row that a new `if` or `pick` came with, which gives way to the first that is typed. */
  filler: Statement | null;
  error: string | null;
  /** Counts the rows, for the fields to know a new one. */
  turn: number;
  /** The time of the last key. */
  typedAt: number;
}

export const useDraft = create<{ draft: Draft | null; height: number }>(() => ({
  draft: null,
  height: 0,
}));

export const current = (): Draft | null => useDraft.getState().draft;

export function update(change: Partial<Draft>): void {
  useDraft.setState(({ draft }) => ({ draft: draft && { ...draft, ...change } }));
}

export function typedOf({ kind, isPiece, speaker, direction, text, once }: Statement): Typed {
  const { gap, words } = partGap(text);
  const ofWords = kind === "line" && isPiece ? "piece" : kind;
  return {
    kind: ofWords === "line" || ofWords === "piece" || ofWords === "choice" ? ofWords : "code",
    speaker: isPiece ? "" : withDirection(speaker ?? "", direction),
    ...(isPiece && { gap }),
    text: isPiece ? words : text,
    once: once !== null,
  };
}

/** What is sent as a row's text. */
export const textOf = ({ kind, gap = "", text }: Typed): string =>
  kind === "piece" ? joinGap(gap, text) : text;

const knownSpeakers = (): string[] => useProject.getState().shown?.graph.speakers ?? [];

/** The name and the direction that stand in Speaker. */
export const leadOf = ({ speaker }: Typed) => partDirection(speaker, knownSpeakers());

export function aroundOf(item: Item | null): Kind[] {
  return item?.row ? [...aroundOf(item.parent), typedOf(item.row).kind] : [];
}

export const isClosing = (draft: Draft): boolean => draft.sent.at(-1)?.next === "stop";

/** Whether the fields hold a row to add. The place lags behind while rows are on their way. */
export const isNew = ({ place, sent }: Draft): boolean =>
  place.kind !== "over" || (sent[0] !== undefined && sent[0].next !== "stop");

export const isBlankLine = (draft: Draft): boolean =>
  isNew(draft) && draft.typed.kind === "line" && draft.typed.text.trim() === "";

/** What stands in Speaker, if the row says nothing and that is no known name. */
export function strayOf(draft: Draft): string {
  const name = draft.typed.speaker.trim();
  const known = [draft.offered.trim(), ...knownSpeakers()];
  const isKnown = [name, leadOf(draft.typed).name || name].some((it) => known.includes(it));
  return isBlankLine(draft) && !isKnown ? name : "";
}

/** The row, with any such words as its narration. */
export function withStray(draft: Draft): Typed {
  const text = strayOf(draft);
  return text ? { ...draft.typed, speaker: "", text } : draft.typed;
}

const DEEPER: Record<Next, number> = { inside: 1, below: 0, out: -1, stop: 0 };

/** The draft with all that is on its way to the server back in hand. */
export function unsent(draft: Draft): Draft {
  const first = draft.sent[0]?.typed;
  if (!first) return draft;
  const last = isClosing(draft) ? [] : [withStray(draft)];
  const later = [...draft.sent.slice(1).map((it) => it.typed), ...last];
  const rows = later.map((typed, at) => ({
    typed,
    deeper: DEEPER[draft.sent[at]?.next ?? "stop"],
  }));
  const held: Held[] = [];
  let deeper = 0;
  for (const row of [...rows, ...draft.held]) {
    deeper += row.deeper;
    if (row.typed.text === "") continue;
    held.push({ typed: row.typed, deeper });
    deeper = 0;
  }
  return { ...draft, typed: first, offered: first.speaker, held, sent: [] };
}

function spelled(typed: Typed): string {
  const { kind, speaker, text } = typed;
  if (kind === "piece") return `+${textOf(typed)}`;
  return kind === "line" && speaker ? `${speaker}: ${text}` : text;
}

useDraft.subscribe(({ draft: open }, before) => {
  if (!open || open === before.draft) return;
  const draft = unsent(open);
  const { id, file, place, held, error } = draft;
  const typed = withStray(draft);
  const isNews = place.kind === "over" ? spelled(typed) !== spelled(place.was) : typed.text !== "";
  const words = [...(isNews ? [typed] : []), ...held.map((it) => it.typed)].map(spelled).join("\n");
  if (words) keep(id, { where: file, words, reason: error, way: { kind: "rows", draft } });
  else release(id);
});
