// The row that is being typed. It lives apart from the graph, so that no refresh can disturb it.
// Enter hands a row to a queue and frees the fields at once, so that a fast typist loses nothing.

import { create } from "zustand";
import { messageOf, type NewStatement, type Spot, type Statement, type View } from "../api";
import { focusCanvas, setOpen } from "../graph/canvasState";
import { holdsRows, type Item } from "../graph/outline";
import { goTo, isOnShow, itemAt, itemsIn, select, useProject, viewKey } from "../project";
import { useEditor } from "../store";
import { explain, keep, meanwhile, release } from "../unsaved/ledger";
import { complain, perform } from "./perform";
import { isSentence, partLine } from "./speaker";
import { holdTyping, INSIDE, takeTyping } from "./typeAhead";

/** A refusal waits for such a pause, or the rest of a sentence would land in the refused row. */
const PAUSE_MS = 700;

export const OPENERS: Record<string, Kind> = { "*": "choice", "/": "code", ":": "line" };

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
  /** In the ledger of unsaved words. */
  id: string;
  view: View;
  file: string;
  card: string;
  place: Place;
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

/** Saves the row that is open. If that is refused, its words move to the tray. */
async function leave(): Promise<void> {
  const id = current()?.id;
  await finish();
  const left = current();
  if (!left || left.id !== id) return;
  if (!left.error) explain(id, "This was left before it was saved.");
  useDraft.setState({ draft: null });
}

useEditor.subscribe(({ view }) => {
  const draft = current();
  if (draft && (!view || viewKey(view) !== viewKey(draft.view))) void leave();
});

async function begin(item: Item, place: Place, typed: Typed): Promise<void> {
  const { view, file } = useProject.getState().shown?.graph ?? {};
  if (current()) await holdTyping(leave());
  if (current() || !view || !file || !isOnShow(view)) return;
  const around = aroundOf(place.kind === "start" || place.kind === "end" ? item : item.parent);
  setOpen(item.node.key, true);
  const fresh = { sent: [], held: [], filler: null, error: null, turn: 0 };
  const home = { id: crypto.randomUUID(), view, file, card: item.node.key, place, around };
  const fields = { typed, offered: typed.speaker, isNamed: false };
  useDraft.setState({ draft: { ...home, ...fields, ...fresh } });
  typeOn(takeTyping());
}

/** Opens again what was left in the tray. */
export async function resume(draft: Draft): Promise<void> {
  await leave();
  await goTo({ view: draft.view, key: draft.card });
  if (!isOnShow(draft.view)) throw new Error("Its module has gone. Copy it from here.");
  setOpen(draft.card, true);
  if (!current()) useDraft.setState({ draft: { ...draft, error: null } });
}

/** The draft with all that is on its way to the server back in hand. */
function unsent(draft: Draft): Draft {
  const [first, ...later] = draft.sent.map((it) => it.typed);
  if (!first) return draft;
  const last = isClosing(draft) ? [] : [withStray(draft)];
  const held = [...later, ...last].filter((it) => it.text !== "").concat(draft.held);
  return { ...draft, typed: first, offered: first.speaker, held, sent: [] };
}

const spelled = ({ kind, speaker, text }: Typed): string =>
  kind === "line" && speaker ? `${speaker}: ${text}` : text;

useDraft.subscribe(({ draft: open }, before) => {
  if (!open || open === before.draft) return;
  const draft = unsent(open);
  const { id, file, place, held, error } = draft;
  const typed = withStray(draft);
  const isNews = place.kind === "over" ? spelled(typed) !== spelled(place.was) : typed.text !== "";
  const words = [...(isNews ? [typed] : []), ...held].map(spelled).join("\n");
  if (words) keep(id, { where: file, words, reason: error, way: { kind: "rows", draft } });
  else release(id);
});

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

let typedAt = 0;

export function type(change: Partial<Typed>): void {
  const draft = current();
  if (!draft) return;
  typedAt = performance.now();
  update({ typed: { ...(change.kind ? withStray(draft) : draft.typed), ...change }, error: null });
}

/** Whether the fields hold a row to add. The place lags behind while rows are on their way. */
export const isNew = ({ place, sent }: Draft): boolean =>
  place.kind !== "over" || (sent[0] !== undefined && sent[0].next !== "stop");

const isBlankLine = (draft: Draft): boolean =>
  isNew(draft) && draft.typed.kind === "line" && draft.typed.text.trim() === "";

/** What stands in Speaker, if the row says nothing and that is no known name. */
function strayOf(draft: Draft): string {
  const name = draft.typed.speaker.trim();
  const known = [draft.offered.trim(), ...(useProject.getState().shown?.graph.speakers ?? [])];
  return isBlankLine(draft) && !known.includes(name) ? name : "";
}

/** The row, with any such words as its narration. */
function withStray(draft: Draft): Typed {
  const text = strayOf(draft);
  return text ? { ...draft.typed, speaker: "", text } : draft.typed;
}

/** Takes what is in Speaker. In a row that says nothing yet, a colon leads on to the words. */
export function typeSpeaker(speaker: string): void {
  const draft = current();
  const parts = draft && isBlankLine(draft) && partLine(speaker, draft.offered);
  type(parts || { speaker });
  if (parts) update({ isNamed: true, turn: draft.turn + 1 });
}

export function holdsSentence(): boolean {
  const draft = current();
  return draft !== null && isSentence(strayOf(draft));
}

/** Takes text that was pasted or typed ahead, as if its keys were pressed in an empty row. */
export function typeOn(keys: string): void {
  for (const piece of keys.split(new RegExp(`([\n${INSIDE}])`))) {
    const draft = current();
    if (!draft || piece === "") continue;
    if (piece === "\n" || piece === INSIDE) {
      // There was no chance to answer whether a few words are a name.
      update({ typed: withStray(draft) });
      enter(piece === INSIDE ? "inside" : "below");
    } else if (!isNew(draft)) {
      type({ text: draft.typed.text + piece });
    } else {
      const opened = OPENERS[piece.charAt(0)];
      const kind = opened ?? draft.typed.kind;
      type({ kind });
      if (kind === "line") typeSpeaker(piece);
      else type({ text: piece.slice(opened ? 1 : 0).trimStart() });
      update({ turn: draft.turn + 1 });
    }
  }
}

function discard(): void {
  release(current()?.id ?? "");
  useDraft.setState({ draft: null });
}

/** Drops what is in the fields. Rows that have been entered are still written, or come next. */
export function cancel(): void {
  const draft = current();
  if (!draft || isClosing(draft)) return;
  const { held, place, sent, turn } = draft;
  if (held[0]) {
    const after = place.kind === "over" ? ({ kind: "after", key: place.key } as const) : place;
    const next = { typed: held[0], held: held.slice(1), error: null, turn: turn + 1 };
    update({ ...next, ...(sent.length === 0 && { place: after }) });
    return;
  }
  const typed = { ...draft.typed, speaker: draft.offered, text: "" };
  if (sent.length === 0) discard();
  else update({ typed, error: null, sent: [...sent, { typed, next: "stop" }] });
  focusCanvas();
}

export const isClosing = (draft: Draft): boolean => draft.sent.at(-1)?.next === "stop";

let sending: Promise<void> = Promise.resolve();

/** Saves what is typed and stops. The draft stays if that is refused. */
export async function finish(): Promise<void> {
  for (let it = current(); it && !it.error && !isClosing(it); it = current()) enter("stop");
  await sending;
}

export function enter(wish: Next): void {
  const draft = current();
  if (!draft || isClosing(draft)) return;
  const { held } = draft;
  const typed = withStray(draft);
  if (typed !== draft.typed && !isSentence(typed.text)) {
    const error = "This stood in Speaker, with nothing to say. Enter saves it as narration.";
    update({ typed, error, turn: draft.turn + 1 });
    return;
  }
  const around = [...draft.around];
  const isEmpty = typed.text.trim() === "" && isNew(draft);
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
  const fields = { typed: held[0] ?? blank, offered: typed.speaker, isNamed: false };
  const onward = { ...fields, held: held.slice(1), turn: draft.turn + 1 };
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
      await pause();
      return refuse(messageOf(error));
    }
    if (key && draft.filler && itemAt(draft.filler.key)?.row?.text === draft.filler.text) {
      await perform({ kind: "delete", key: draft.filler.key }, draft.view).catch(complain);
    }
    const sent = current()?.sent ?? [];
    if (next === "stop") {
      const isTyping = document.activeElement?.closest(".draft");
      if (key && isTyping && isOnShow(draft.view)) select(key);
      if (isTyping) focusCanvas();
      return discard();
    }
    if (key && document.activeElement?.closest(".draft") && isOnShow(draft.view)) select(key);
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

async function pause(): Promise<void> {
  for (let it = current(); it && !isClosing(it); it = current()) {
    const left = typedAt + PAUSE_MS - performance.now();
    if (left <= 0) return;
    await new Promise((later) => setTimeout(later, left));
  }
}

function refuse(error: string): void {
  const draft = current();
  if (!draft) return;
  const item = itemAt(draft.place.key) ?? null;
  const isInside = draft.place.kind === "start" || draft.place.kind === "end";
  const around = aroundOf(isInside ? item : (item?.parent ?? null));
  update({ ...unsent(draft), around, error, turn: draft.turn + 1 });
}

/** Returns the row's key, or null if there was nothing to write. */
async function write({ view, place, card }: Draft, typed: Typed): Promise<string | null> {
  const { kind, once, text } = typed;
  const speaker = typed.speaker.trim() || null;
  if (place.kind !== "over" && text.trim() === "") return null;
  if (place.kind === "over" && JSON.stringify(typed) === JSON.stringify(place.was))
    return place.key;
  const items = await itemsIn(view);
  const item = items.get(place.key);
  if (!item) {
    const home = items.get(card) ?? [...items.values()].find((it) => holdsRows(it.node));
    if (!home) throw new Error("There is no section here to put this in.");
    update({ card: home.key, place: { kind: "end", key: home.key } });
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
    throw new Error(meanwhile(now[part]));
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
