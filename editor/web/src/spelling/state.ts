// The page's copy of what the spelling check has found.

import { create } from "zustand";
import { api, type Misspelt, type SpellingState } from "../api";
import { placeOf, useProject } from "../project";

/** Each answer looks at the whole project, so typing does not ask at every key. */
const PAUSE_MS = 300;

interface Spelling {
  found: SpellingState | null;
  /** By `placeOf`. */
  byPlace: ReadonlyMap<string, Misspelt[]>;
}

export const useSpelling = create<Spelling>(() => ({ found: null, byPlace: new Map() }));

export const lineOf = ({ file, range }: Misspelt): { file: string; line: number } => ({
  file,
  line: range.start.line + 1,
});

/** Those that hold the graph's rows. */
function filesOnShow(): string[] {
  const files = new Set<string>();
  for (const { row } of useProject.getState().shown?.items.values() ?? []) {
    if (row) for (const { file } of [row, ...row.layers]) files.add(file);
  }
  return [...files];
}

function take(found: SpellingState): void {
  const byPlace = new Map<string, Misspelt[]>();
  for (const it of found.misspelt) {
    const place = placeOf(lineOf(it));
    byPlace.set(place, [...(byPlace.get(place) ?? []), it]);
  }
  useSpelling.setState({ found, byPlace });
}

export function followSpelling(): void {
  let [isDue, isAsking] = [false, false];
  async function catchUp(): Promise<void> {
    isAsking = true;
    while (isDue) {
      await new Promise((later) => setTimeout(later, PAUSE_MS));
      isDue = false;
      await api.spelling(filesOnShow()).then(take, () => {});
    }
    isAsking = false;
  }
  useProject.subscribe(({ info, shown }, before) => {
    isDue ||= info !== before.info || shown !== before.shown;
    if (!isAsking) void catchUp();
  });
}
