// The reader's place, in `localStorage`.

import type { Question } from "./answers.js";
import type { Entry } from "./entry.js";
import { apply, type Difference, difference, fromBase64, toMoment } from "./moment.js";

export interface Place {
  moment: string;
  entries: Entry[];
  moves: number;
  questions: Question[];
  /** The one that the reader picked, if they did. */
  language: string | undefined;
  edition: string | undefined;
  isMuted?: boolean;
  isUntimed?: boolean;
  /** Another edition that the reader has been told of, and has not played yet. */
  told?: string | undefined;
}

/** Each entry's moment is given as its difference from the one before. */
interface Stored extends Omit<Place, "entries"> {
  format: 2;
  entries: (Omit<Entry, "moment"> & { change?: Difference })[];
}

/** As version 0.1 stored it, with whole saves in base 64. */
interface FirstStored {
  format?: undefined;
  save: string;
  language: string;
  entries: (Omit<Entry, "moment"> & { save?: string })[];
}

/** The place under one key, which other tabs may change. */
export class Bookmark {
  readonly #key: string;
  /** What was there when this tab last read or wrote it. */
  #seen: string | null = null;
  readonly #changes = new WeakMap<Entry, [earlier: string, change: Difference]>();

  constructor(key: string) {
    this.#key = key;
  }

  /** Whether there is a place that this tab has not seen. */
  get hasNews(): boolean {
    const stored = this.#get();
    return stored !== null && stored !== this.#seen;
  }

  /** Throws if it is damaged. */
  read(): Place {
    this.#seen = this.#get();
    const stored: Stored | FirstStored = JSON.parse(this.#seen ?? "");
    if (stored.format === undefined) return fromFirstFormat(stored);
    if (stored.format !== 2) throw new TypeError("the place is of a later format");
    let earlier = "";
    const entries = stored.entries.map(({ change, ...rest }) => {
      if (!change) return rest;
      const entry = { ...rest, moment: apply(earlier, change) };
      this.#changes.set(entry, [earlier, change]);
      earlier = entry.moment;
      return entry;
    });
    return { ...stored, entries };
  }

  /** Says whether it could. If room is short, the way back and then the transcript are left out. */
  write(place: Place): boolean {
    const words = place.entries.map(({ moment: _, ...rest }) => rest);
    return [this.#packed(place.entries), words, words.slice(-1)].some((entries) =>
      this.#set({ ...place, format: 2, entries }),
    );
  }

  /** Changes only this much of the place that was last read. */
  amend(change: Pick<Place, "language" | "isMuted" | "isUntimed" | "told">): boolean {
    return this.#set({ ...JSON.parse(this.#seen ?? ""), ...change });
  }

  #set(stored: Stored): boolean {
    const text = JSON.stringify(stored);
    try {
      localStorage.setItem(this.#key, text);
      this.#seen = text;
      return true;
    } catch {
      return false;
    }
  }

  #get(): string | null {
    try {
      return localStorage.getItem(this.#key);
    } catch {
      return null;
    }
  }

  #packed(entries: readonly Entry[]): Stored["entries"] {
    let earlier = "";
    return entries.map((entry) => {
      const { moment, ...rest } = entry;
      if (moment === undefined) return rest;
      const known = this.#changes.get(entry);
      const change = known?.[0] === earlier ? known[1] : difference(earlier, moment);
      this.#changes.set(entry, [earlier, change]);
      earlier = moment;
      return { ...rest, change };
    });
  }
}

function fromFirstFormat({ save, language, entries }: FirstStored): Place {
  const momentOf = (text: string) => toMoment(fromBase64(text), new Map());
  const upgraded = ({ save, ...entry }: FirstStored["entries"][number]): Entry => {
    const end = entry.kind === "note" ? /^The end(?:: (.*))?$/.exec(entry.text) : null;
    if (end) return { ...entry, kind: "end", text: end[1] ?? "" };
    return save === undefined ? entry : { ...entry, moment: momentOf(save) };
  };
  return {
    moment: momentOf(save),
    entries: entries.map(upgraded),
    // A full transcript may have lost the moves that led to it.
    moves: entries.filter((it) => it.isMove).length + Number(entries.length >= 200),
    questions: [],
    language,
    edition: undefined,
  };
}
