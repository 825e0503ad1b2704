// Opens the row editor, and takes what is typed in it.

import type { Spot } from "../api";
import { setOpen } from "../graph/canvasState";
import type { Item } from "../graph/outline";
import { goTo, isOnShow, itemAt, useProject, viewKey } from "../project";
import { useEditor } from "../store";
import { unsaved } from "../unsaved/ledger";
import { enter, leave } from "./draftQueue";
import {
  aroundOf,
  current,
  type Draft,
  isBlankLine,
  isNew,
  type Kind,
  type Place,
  strayOf,
  type Typed,
  typedOf,
  update,
  useDraft,
  withStray,
} from "./draftState";
import { partGap } from "./piece";
import { isSentence, partLine, withSpeakersJoined } from "./speaker";
import { whichIs } from "./twins";
import { INSIDE, TypeAhead, takeTyping } from "./typeAhead";

export const OPENERS: Record<string, Kind> = {
  "*": "choice",
  "+": "piece",
  "/": "code",
  ":": "line",
};

useEditor.subscribe(({ view }) => {
  const draft = current();
  if (draft && (!view || viewKey(view) !== viewKey(draft.view))) void leave();
});

let opening = Promise.resolve();

/** `fill` is asked late, since the row that is being saved may be the very one to open. */
function begin(item: Item, fill: (item: Item) => { place: Place; typed: Typed }): void {
  const seen = useProject.getState().shown;
  if (!seen) return;
  const { view, file } = seen.graph;
  const opened = { key: item.key, which: whichIs(item.key, seen) };
  const open = (keys: string): void => {
    const { place, typed } = fill((isOnShow(view) && itemAt(item.key)) || item);
    const around = aroundOf(place.kind === "start" || place.kind === "end" ? item : item.parent);
    const home = { id: crypto.randomUUID(), view, file, card: item.node.key, place, around };
    const fields = { typed, offered: typed.speaker, isNamed: false };
    const fresh = { sent: [], held: [], filler: null, error: null, turn: 0, typedAt: 0 };
    setOpen(home.card, true);
    useDraft.setState({ draft: { ...home, opened, ...fields, ...fresh } });
    typeOn(keys);
  };
  if (!current()) {
    open(takeTyping());
    return;
  }
  const ahead = new TypeAhead(takeTyping());
  opening = opening.then(leave).then(() => {
    const isWanted = ahead.hasCaret && isOnShow(view);
    open(ahead.take());
    return isWanted ? undefined : leave();
  });
}

/** Opens again what was left in the tray. */
export async function resume(draft: Draft): Promise<void> {
  await opening;
  await goTo({ view: draft.view, key: draft.card });
  await leave();
  const entry = unsaved(draft.id);
  if (!entry) return;
  if (!isOnShow(draft.view)) throw new Error("Its module has gone. Copy it from here.");
  setOpen(draft.card, true);
  if (!current()) useDraft.setState({ draft: { ...draft, error: entry.reason, typedAt: 0 } });
}

export function editRow(item: Item): void {
  const { key, row } = item;
  if (!row || row.standing === "removed") return;
  begin(item, (now) => {
    const was = typedOf(now.row ?? row);
    return { place: { kind: "over", key, was }, typed: was };
  });
}

export function addRow(item: Item, kind: Kind, where: Spot["kind"]): void {
  const rows = useProject.getState().shown?.rows.get(item.node.key) ?? [];
  const above = item.row ? rows.slice(0, rows.indexOf(item) + 1) : rows;
  const speaker = above.findLast((it) => it.row?.speaker)?.row?.speaker ?? "";
  const typed = { kind, speaker, text: "", once: true };
  begin(item, () => ({ place: { kind: where, key: item.key }, typed }));
}

export function type(change: Partial<Typed>): void {
  const draft = current();
  if (!draft) return;
  const typed = { ...(change.kind ? withStray(draft) : draft.typed), ...change };
  if (typed.kind === "choice" && typed.isStarred && /^[^*]*[^\s*]\*/.test(typed.text)) {
    Object.assign(typed, { text: `*${typed.text}`, isStarred: false });
  }
  update({ typed, error: null, typedAt: performance.now() });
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
  const pieces = withSpeakersJoined(keys).split(new RegExp(`([\n${INSIDE}])`));
  const lastWords = pieces.findLastIndex((it) => it.trim() !== "");
  for (const [index, piece] of pieces.entries()) {
    const draft = current();
    if (!draft || piece === "") continue;
    if (piece === "\n" || piece === INSIDE) {
      // There was no chance to answer whether a few words are a name.
      const typed = withStray(draft);
      const wouldStop = typed.text.trim() === "" && draft.around.length === 0;
      update({ typed });
      if (!wouldStop || index > lastWords) enter(piece === INSIDE ? "inside" : "below");
    } else if (!isNew(draft)) {
      type({ text: draft.typed.text + piece });
    } else {
      const opened = OPENERS[piece.charAt(0)];
      const kind = opened ?? draft.typed.kind;
      const rest = piece.slice(opened ? 1 : 0);
      type({ kind, isStarred: /^\*\S/.test(piece) });
      if (kind === "line") typeSpeaker(piece);
      else type({ gap: partGap(rest).gap, text: rest.trimStart() });
      update({ turn: draft.turn + 1 });
    }
  }
}
