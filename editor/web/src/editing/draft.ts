// The row that is being typed. It lives apart from the graph, so that no refresh can disturb it.
// Enter hands a row to a queue and frees the fields at once, so that a fast typist loses nothing.

import { create } from "zustand";
import { messageOf, type NewStatement, type Spot, type Statement, type View } from "../api";
import { focusCanvas, setOpen } from "../graph/canvasState";
import type { Item } from "../graph/outline";
import { itemAt, select, useProject } from "../project";
import { complain, perform } from "./perform";

export type Kind = NewStatement["kind"];

export interface Typed {
  kind: Kind;
  speaker: string;
  text: string;
  once: boolean;
}

/** Where typing goes on after a row: below it, in its block, after its parent, or nowhere. */
export type Next = "below" | "inside" | "out" | "stop";

export type Place = Spot | { kind: "over"; key: string; was: Typed };

export interface Draft {
  view: View;
  card: string;
  place: Place;
  typed: Typed;
  /** The kinds of the rows around it, outermost first. */
  around: Kind[];
  /** Entered, and on their way to the server. */
  sent: { typed: Typed; next: Next }[];
  /** Typed after a row that was then refused. They come back one by one. */
  held: Typed[];
  /** The row that a new `if` or `pick` came with, which gives way to the first that is typed. */
  filler: Statement | null;
  error: string | null;
  /** Counts the rows, for the fields to know a new one. */
  turn: number;
}

export const useDraft = create<{ draft: Draft | null; height: number }>(() => ({
  draft: null,
  height: 0,
}));

const current = (): Draft | null => useDraft.getState().draft;

function update(change: Partial<Draft>): void {
  useDraft.setState(({ draft }) => ({ draft: draft && { ...draft, ...change } }));
}

function typedOf({ kind, speaker, text, once }: Statement): Typed {
  const isWords = kind === "line" || kind === "choice";
  return { kind: isWords ? kind : "code", speaker: speaker ?? "", text, once: once !== null };
}

function aroundOf(item: Item | null): Kind[] {
  return item?.row ? [...aroundOf(item.parent), typedOf(item.row).kind] : [];
}

async function begin(item: Item, place: Place, typed: Typed): Promise<void> {
  await finish();
  const view = useProject.getState().shown?.graph.view;
  if (current() || !view) return;
  const around = aroundOf(place.kind === "start" || place.kind === "end" ? item : item.parent);
  setOpen(item.node.key, true);
  const fresh = { sent: [], held: [], filler: null, error: null, turn: 0 };
  useDraft.setState({ draft: { view, card: item.node.key, place, typed, around, ...fresh } });
}

export function editRow(item: Item): void {
  if (!item.row || item.row.standing === "removed") return;
  const was = typedOf(item.row);
  void begin(item, { kind: "over", key: item.key, was }, was);
}

export function addRow(item: Item, kind: Kind, where: Spot["kind"]): void {
  const rows = useProject.getState().shown?.rows.get(item.node.key) ?? [];
  const above = item.row ? rows.slice(0, rows.indexOf(item) + 1) : rows;
  const speaker = above.findLast((it) => it.row?.speaker)?.row?.speaker ?? "";
  void begin(item, { kind: where, key: item.key }, { kind, speaker, text: "", once: true });
}

export function type(change: Partial<Typed>): void {
  const draft = current();
  if (draft) update({ typed: { ...draft.typed, ...change } });
}

function discard(): void {
  useDraft.setState({ draft: null });
}

/** Drops what is in the fields. Rows that have been entered are still written. */
export function cancel(): void {
  const draft = current();
  if (!draft || draft.sent.length === 0) discard();
  else if (!isClosing(draft)) {
    const typed = { ...draft.typed, text: "" };
    update({ typed, held: [], sent: [...draft.sent, { typed, next: "stop" }] });
  }
}

addEventListener("beforeunload", (event) => {
  if (current()?.typed.text || current()?.sent.length) event.preventDefault();
});

export const isClosing = (draft: Draft): boolean => draft.sent.at(-1)?.next === "stop";

let sending: Promise<void> = Promise.resolve();

/** Saves what is typed and stops. The draft stays if that is refused. */
export async function finish(): Promise<void> {
  if (!current()?.error) enter("stop");
  await sending;
}

export function enter(wish: Next): void {
  const draft = current();
  if (!draft || isClosing(draft)) return;
  const { typed, held, place } = draft;
  const around = [...draft.around];
  const isEmpty = typed.text.trim() === "" && place.kind !== "over";
  let next = wish;
  if (isEmpty && wish !== "stop") next = around.length > 0 ? "out" : "stop";
  if (next === "stop" && held.length > 0) next = "below";

  let kind = typed.kind === "choice" ? typed.kind : ("line" as Kind);
  if (next === "out") kind = around.pop() === "choice" ? "choice" : "line";
  if (next === "inside") {
    around.push(typed.kind);
    kind = "line";
  }
  const blank = { ...typed, kind, text: "", once: true };
  const onward = { typed: held[0] ?? blank, held: held.slice(1), turn: draft.turn + 1 };
  const sent = [...draft.sent, { typed, next }];
  update({ sent, around, error: null, ...(next !== "stop" && onward) });
  if (sent.length === 1) sending = send();
}

async function send(): Promise<void> {
  for (let draft = current(); draft?.sent[0]; draft = current()) {
    const { typed, next } = draft.sent[0];
    let key: string | null;
    try {
      key = await write(draft, typed);
    } catch (error) {
      return refuse(messageOf(error));
    }
    if (key && draft.filler && itemAt(draft.filler.key)?.row?.text === draft.filler.text) {
      await perform({ kind: "delete", key: draft.filler.key }, draft.view).catch(complain);
    }
    const sent = current()?.sent ?? [];
    if (next === "stop") {
      const isTyping = document.activeElement?.closest(".draft");
      if (key && isTyping) select(key);
      if (isTyping) focusCanvas();
      return discard();
    }
    if (key) select(key);
    const isNewCode = typed.kind === "code" && draft.place.kind !== "over";
    const filler = (isNewCode && itemAt(key)?.row?.children[0]) || null;
    const around = current()?.around ?? [];
    update({
      sent: sent.slice(1),
      place: placeAfter(draft.place, key, filler ? "inside" : next),
      around: filler && next !== "inside" ? [...around, typed.kind] : around,
      filler,
    });
  }
}

function placeAfter(place: Place, written: string | null, next: Next): Place {
  if (written) return { kind: next === "inside" ? "start" : "after", key: written };
  if (next !== "out") return place;
  const item = itemAt(place.key);
  const parent = place.kind === "start" || place.kind === "end" ? item : item?.parent;
  return parent?.row ? { kind: "after", key: parent.key } : place;
}

function refuse(error: string): void {
  const draft = current();
  if (!draft?.sent[0]) return;
  const [{ typed }, ...later] = [draft.sent[0], ...draft.sent.slice(1)];
  const waiting = [...later.map((it) => it.typed), ...(isClosing(draft) ? [] : [draft.typed])];
  const held = [...waiting.filter((it) => it.text !== ""), ...draft.held];
  const item = itemAt(draft.place.key) ?? null;
  const isInside = draft.place.kind === "start" || draft.place.kind === "end";
  const around = aroundOf(isInside ? item : (item?.parent ?? null));
  update({ typed, held, around, sent: [], error, turn: draft.turn + 1 });
}

/** Returns the row's key, or null if there was nothing to write. */
async function write({ view, place, card }: Draft, typed: Typed): Promise<string | null> {
  const { kind, once, text } = typed;
  const speaker = typed.speaker.trim() || null;
  if (place.kind !== "over" && text.trim() === "") return null;
  const item = itemAt(place.key);
  if (!item) {
    const home = itemAt(card) ?? itemAt(useProject.getState().shown?.graph.nodes[0]?.key ?? null);
    const shown = useProject.getState().shown?.graph.view;
    if (!home || !shown) throw new Error("There is no section here to put this in.");
    update({ view: shown, card: home.key, place: { kind: "end", key: home.key } });
    throw new Error(`Its row has changed or gone. Enter adds this to “${home.node.name}”.`);
  }
  if (place.kind !== "over") {
    const statements = {
      line: { kind: "line", speaker, text },
      choice: { kind: "choice", text, once },
      code: { kind: "code", code: text },
    } as const;
    return perform({ kind: "add", at: place, statement: statements[kind] }, view);
  }

  let { key, was } = place;
  const now = item.row ? typedOf(item.row) : was;
  for (const part of ["text", "speaker"] as const) {
    if (typed[part] === was[part] || now[part] === was[part]) continue;
    update({ place: { ...place, was: { ...was, [part]: now[part] } } });
    throw new Error(`Meanwhile this became “${now[part]}”. Enter replaces that; Escape keeps it.`);
  }
  // Each step is noted, so that a refusal of the next does not have it done twice.
  const note = (changed: string | null, change: Partial<Typed>): void => {
    [key, was] = [changed ?? key, { ...was, ...change }];
    update({ place: { kind: "over", key, was } });
  };
  if (text !== was.text) note(await perform({ kind: "setText", key, text }, view), { text });
  if (typed.speaker !== was.speaker) {
    note(await perform({ kind: "setSpeaker", key, speaker }, view), { speaker: typed.speaker });
  }
  if (once !== was.once) {
    const mark = once ? { shown: false, per: null } : null;
    note(await perform({ kind: "setOnce", key, once: mark }, view), { once });
  }
  return key;
}
