// The scripts that have been opened in the text pane, and which is on show.

import { create } from "zustand";
import { api, messageOf, type TextLocation } from "../api";
import { toast, useEditor } from "../store";
import type { SaveState } from "./saver";
import { Sheet } from "./sheet";

interface Sheets {
  shown: Sheet | null;
  /** By file. */
  saves: ReadonlyMap<string, SaveState>;
}

export const useSheets = create<Sheets>(() => ({ shown: null, saves: new Map() }));

const opened = new Map<string, Sheet>();
let openings = 0;

function changed(file: string, state: SaveState): void {
  useSheets.setState(({ saves }) => ({ saves: new Map(saves).set(file, state) }));
}

function go({ file, range: { start } }: TextLocation): void {
  void show(file, start.line, start.character);
}

/** `line` counts from 0. With a column, the text takes the keyboard too. */
export async function show(file: string, line: number, character?: number): Promise<void> {
  const turn = ++openings;
  try {
    if (!opened.has(file)) {
      const { text } = await api.readFile(file);
      if (turn !== openings) return;
      opened.set(file, new Sheet(file, text, { changed, go }));
    }
  } catch (error) {
    return toast(messageOf(error), "error");
  }
  const sheet = opened.get(file);
  if (!sheet) return;
  useSheets.setState({ shown: sheet });
  // The line may be one that the graph has only just written.
  const { selection, doc } = sheet.view.state;
  await sheet.saver.sync();
  const isInUse =
    sheet.view.hasFocus &&
    !sheet.view.state.selection.eq(selection) &&
    doc === sheet.view.state.doc;
  if (turn !== openings || isInUse) return;
  if (!sheet.saver.isUnsaved) sheet.moveTo(line, character);
  if (character !== undefined) sheet.view.focus();
}

/** Follows the store until the returned function is called. A hidden pane fetches nothing. */
export function follow(): () => void {
  let followed: unknown = null;
  const catchUp = (): void => {
    const { pane, source } = useEditor.getState();
    if (pane !== "text") return;
    if (source && source !== followed) {
      void show(source.file, source.line - 1, source.takesKeys ? 0 : undefined);
    } else void useSheets.getState().shown?.saver.sync();
    followed = source;
  };
  catchUp();
  return useEditor.subscribe((now, before) => {
    const parts = ["pane", "source", "revision", "connected"] as const;
    if (parts.some((part) => now[part] !== before[part])) catchUp();
  });
}
