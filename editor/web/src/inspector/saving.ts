// Saves the words of the inspector's fields. A field may have left the screen, or come back to it,
// by the time that its turn comes, so this goes by the ledger and the graph alone.

import { messageOf, type Operation } from "../api";
import { performOver } from "../editing/perform";
import { whichIs } from "../editing/twins";
import { itemAt, type Shown, select } from "../project";
import { useEditor } from "../store";
import { explain, keep, meanwhile, release, unsaved } from "../unsaved/ledger";

export interface Saving {
  /** What the field holds in a graph, or undefined if its owner is not there. */
  read: (on: Shown) => string | null | undefined;
  edit: (text: string | null) => Operation;
  /** Whether it empties once saved, and the caret stays for the next to be typed. */
  repeats?: boolean;
}

let last = Promise.resolve();

export function save(id: string, saving: Saving, isAsked = false): Promise<void> {
  last = last.then(() => send(id, saving, isAsked));
  return last;
}

/** A script may space words otherwise than they were typed. */
const areAlike = (one: string | null, other: string | null): boolean =>
  one?.replace(/\s+/g, " ") === other?.replace(/\s+/g, " ");

/** The field is now another row's, so it must neither show these words nor save them. */
function setAside(id: string): null {
  const entry = unsaved(id);
  const reason = "The rows around it have changed, and some say the same. Copy it from here.";
  if (entry) keep(crypto.randomUUID(), { ...entry, reason, way: { kind: "copy" } });
  release(id);
  return null;
}

async function send(id: string, { read, edit, repeats }: Saving, isAsked: boolean): Promise<void> {
  const sent = unsaved(id);
  // After a refusal it takes a change or Enter, since the reason may be a question.
  if (sent?.way.kind !== "field" || (sent.reason && !isAsked)) return;
  const { words, way } = sent;
  const text = words.trim() || null;
  const isTypedOn = (): boolean => (unsaved(id)?.words ?? words) !== words;
  const hold = (over: string | null, rest = unsaved(id)?.words): void => {
    if (rest !== undefined) keep(id, { ...sent, words: rest, reason: null, way: { ...way, over } });
  };

  let changed: string | null;
  try {
    changed = await performOver(way.view, (on) => {
      const now = read(on);
      if (way.key && whichIs(way.key, on) !== way.which) return setAside(id);
      if (now === text) return null;
      if (now === undefined || areAlike(now, way.over)) return edit(text);
      // More keys would count as the answer, though the question had not been seen.
      if (!isTypedOn()) hold(now);
      throw new Error(meanwhile(now));
    });
  } catch (refusal) {
    if (!isTypedOn()) explain(id, messageOf(refusal));
    return;
  }
  if (!isTypedOn()) release(id);
  else if (repeats) hold(null, unsaved(id)?.words.replace(words, ""));
  else hold(text);
  if (way.key && useEditor.getState().selection === way.key && itemAt(changed)) select(changed);
}
