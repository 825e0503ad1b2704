// Enter hands a row to a queue and frees the fields at once, so that a fast typist loses nothing.

import { messageOf, type Operation } from "../api";
import { focusCanvas } from "../graph/canvasState";
import { holdsRows } from "../graph/outline";
import { isOnShow, itemAt, type Shown, select } from "../project";
import { explain, meanwhile, release } from "../unsaved/ledger";
import {
  aroundOf,
  current,
  type Draft,
  type Held,
  isClosing,
  isNew,
  type Kind,
  leadOf,
  type Next,
  type Place,
  type Typed,
  textOf,
  typedOf,
  unsent,
  update,
  useDraft,
  withStray,
} from "./draftState";
import { complain, perform, performOver } from "./perform";
import { partGap } from "./piece";
import { isSentence, withDirection } from "./speaker";
import { whichIs } from "./twins";

/** A refusal waits for such a pause, or the rest of a sentence would land in the refused row. */
const PAUSE_MS = 700;

let sending: Promise<void> = Promise.resolve();

export function enter(wish: Next): void {
  const draft = current();
  if (!draft || isClosing(draft)) return;
  const typed = withStray(draft);
  if (typed !== draft.typed && !isSentence(typed.text)) {
    const error = "This stood in Speaker, with nothing to say. Enter saves it as narration.";
    update({ typed, error, turn: draft.turn + 1 });
    return;
  }
  const around = [...draft.around];
  const isEmpty = typed.text.trim() === "" && isNew(draft);
  if (draft.held.length > 0) {
    enterBeforeHeld(draft, typed, isEmpty ? unnested(draft.held) : draft.held, wish);
    return;
  }
  let next = wish;
  if (isEmpty && wish !== "stop") next = around.length > 0 ? "out" : "stop";

  let kind = typed.kind === "choice" ? typed.kind : ("line" as Kind);
  if (next === "out") kind = around.pop() === "choice" ? "choice" : "line";
  if (next === "inside") {
    around.push(typed.kind);
    kind = "line";
  }
  // A direction is for one line only.
  const speaker = leadOf(typed).name;
  const blank = { kind, speaker, text: "", once: true, isStarred: false };
  const onward = { typed: blank, offered: speaker, isNamed: false, turn: draft.turn + 1 };
  const sent = [...draft.sent, { typed, next }];
  update({ sent, around, error: null, ...(next !== "stop" && onward) });
  if (sent.length === 1) sending = send();
}

/** Enters a row, and brings back the first that was held, as deep as that was typed. */
function enterBeforeHeld(draft: Draft, typed: Typed, [first, ...held]: Held[], wish: Next): void {
  if (!first) return;
  const isInside = first.deeper > 0 || (wish === "inside" && typed.text.trim() !== "");
  const outs = isInside ? 0 : -first.deeper;
  const sent: Draft["sent"] = [
    ...draft.sent,
    { typed, next: isInside ? "inside" : "below" },
    ...Array.from({ length: outs }, () => ({
      typed: { ...typed, text: "" },
      next: "out" as const,
    })),
  ];
  const around = isInside
    ? [...draft.around, typed.kind]
    : draft.around.slice(0, -outs || undefined);
  const fields = { typed: first.typed, offered: leadOf(typed).name, isNamed: false };
  update({ ...fields, sent, held, around, error: null, turn: draft.turn + 1 });
  if (draft.sent.length === 0) sending = send();
}

/** The held rows, once the row before them is dropped: those inside it take its place. */
function unnested(held: Held[]): Held[] {
  if (held[0]?.deeper !== 1) return held;
  let depth = 0;
  const after = held.findIndex(({ deeper }) => {
    depth += deeper;
    return depth <= 0;
  });
  return held.map((it, at) => ({ ...it, deeper: at === 0 ? 0 : it.deeper + Number(at === after) }));
}

/** Saves what is typed and stops. The draft stays if that is refused. */
export async function finish(): Promise<void> {
  for (let it = current(); it && !it.error && !isClosing(it); it = current()) enter("stop");
  await sending;
}

/** Saves the row that is open. If that is refused, its words move to the tray. */
export async function leave(): Promise<void> {
  const id = current()?.id;
  await finish();
  const left = current();
  if (!left || left.id !== id) return;
  if (!left.error) explain(id, "This was left before it was saved.");
  useDraft.setState({ draft: null });
}

function discard(): void {
  release(current()?.id ?? "");
  useDraft.setState({ draft: null });
}

/** Drops what is in the fields. Rows that have been entered are still written, or come next. */
export function cancel(): void {
  const draft = current();
  if (!draft || isClosing(draft)) return;
  const { held, place, sent } = draft;
  const typed = { ...draft.typed, speaker: draft.offered, text: "" };
  if (held.length > 0) {
    if (place.kind === "over" && sent.length === 0) {
      update({ place: { kind: "after", key: place.key } });
    }
    enterBeforeHeld(draft, typed, unnested(held), "below");
    return;
  }
  if (sent.length === 0) discard();
  else update({ typed, error: null, sent: [...sent, { typed, next: "stop" }] });
  focusCanvas();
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
      ...(key && { opened: null }),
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
    const left = it.typedAt + PAUSE_MS - performance.now();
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
  const [{ kind, once }, text] = [typed, textOf(typed)];
  const { name, direction } = leadOf(typed);
  const speaker = name || null;
  if (place.kind !== "over" && text.trim() === "") return null;
  if (place.kind === "over" && JSON.stringify(typed) === JSON.stringify(place.was))
    return place.key;
  const insistOnRow = (on: Shown, key: string): void => {
    const opened = current()?.opened;
    if (on.items.has(key) && (opened?.key !== key || opened.which === whichIs(key, on))) return;
    const home = on.items.get(card) ?? [...on.items.values()].find((it) => holdsRows(it.node));
    if (!home) throw new Error("There is no section here to put this in.");
    update({ card: home.key, place: { kind: "end", key: home.key } });
    throw new Error(`Its row has changed or gone. Enter adds this to “${home.node.name}”.`);
  };
  if (place.kind !== "over") {
    const statements = {
      line: { kind: "line", speaker, direction, text },
      piece: { kind: "piece", text },
      choice: { kind: "choice", text, once },
      code: { kind: "code", code: text },
    } as const;
    return performOver(view, (on) => {
      insistOnRow(on, place.key);
      return { kind: "add", at: place, statement: statements[kind] };
    });
  }

  let { key, was } = place;
  const replace = (operation: Operation): Promise<string | null> =>
    performOver(view, (on) => {
      insistOnRow(on, key);
      const row = on.items.get(key)?.row;
      const now = row ? typedOf(row) : was;
      for (const [read, parts] of [
        [textOf, { text: now.text, gap: now.gap ?? "" }],
        [(it: Typed) => it.speaker, { speaker: now.speaker }],
      ] as const) {
        if (read(typed) === read(was) || read(now) === read(was)) continue;
        update({ place: { kind: "over", key, was: { ...was, ...parts } } });
        throw new Error(meanwhile(read(now)));
      }
      return operation;
    });
  // Each step is noted, so that a refusal of the next does not have it done twice.
  const note = (changed: string | null, change: Partial<Typed>): void => {
    [key, was] = [changed ?? key, { ...was, ...change }];
    update({ place: { kind: "over", key, was }, opened: null });
  };
  if (text !== textOf(was)) {
    const { gap, words } = partGap(text);
    const change = kind === "piece" ? { gap, text: words } : { text };
    note(await replace({ kind: "setText", key, text }), change);
  }
  const old = leadOf(was);
  if (name !== old.name) {
    const between = withDirection(name, old.direction);
    note(await replace({ kind: "setSpeaker", key, speaker }), { speaker: between });
  }
  if (direction !== old.direction) {
    note(await replace({ kind: "setDirection", key, direction }), { speaker: typed.speaker });
  }
  if (once !== was.once) {
    const mark = once ? { shown: false, per: null } : null;
    note(await replace({ kind: "setOnce", key, once: mark }), { once });
  }
  return key;
}
