// One reader's way through a story: the session, and the transcript so far. It draws nothing.

import type { Call, Handlers, Language, Menu, Story, Talk, Value } from "../index.js";
import { ChinwagError, Session } from "../index.js";
import { spell, type Wording, wordingOf } from "./wording.js";

export interface ReadingOptions extends Handlers {
  /** Where to begin. Without this or a default start, the reader picks a module. */
  start?: string | undefined;
  languages?: readonly Language[];
  /** The language that the scripts are written in. The default is `en`. */
  sourceLanguage?: string;
  /** Makes every playthrough roll the same dice. */
  seed?: number | bigint;
}

export interface Entry extends Wording {
  kind: "line" | "choice" | "note" | "fault";
  speaker?: string | undefined;
  character?: string | undefined;
  /** The statement that it shows, as `module@id`. */
  source?: string;
  /** A save from when it was on show, from which to word it anew or to go back. */
  save?: string;
  /** Whether the reader made it happen, so that a step back returns to just before it. */
  isMove?: boolean;
  language?: string;
}

/** What the reader is asked for. `more` breaks up a long run of lines, and `over` is between talks. */
export type Prompt = Menu | Call | { type: "more" } | { type: "over" };

const MOST_ENTRIES = 200;
const MOST_EVENTS_AT_ONCE = 40;

export class Reading {
  entries: Entry[] = [];
  prompt: Prompt = { type: "over" };
  language: string;
  readonly start: string | undefined;
  readonly #story: Story;
  readonly #options: ReadingOptions;
  #session: Session;

  constructor(story: Story, options: ReadingOptions) {
    this.#story = story;
    this.#options = options;
    this.#session = new Session(story, options);
    this.language = options.sourceLanguage ?? "en";
    this.start = options.start ?? story.defaultStart;
  }

  get canGoBack(): boolean {
    return this.entries.some((entry) => entry.isMove);
  }

  restart(): void {
    this.#session.dispose();
    this.#session = new Session(this.#story, this.#options);
    this.entries = [];
    this.setLanguage(this.language);
    if (this.start === undefined) return;
    this.#session.start(this.start);
    this.#play();
  }

  begin(at: string): void {
    this.#move(note(`Talk: ${at}`), () => this.#session.start(at));
  }

  choose(index: number): void {
    const choice = this.prompt.type === "menu" ? this.prompt.choices[index] : undefined;
    if (!choice?.enabled) return;
    const entry: Entry = { kind: "choice", source: sourceOf(choice), ...wordingOf(choice) };
    this.#move(entry, () => this.#talk?.choose(index));
  }

  /** Throws, and changes nothing, if the answer has the wrong type. */
  answer(call: Call, value: Value): void {
    this.#move(note(`${spell(call)} → ${value}`), () => this.#talk?.answer(value));
  }

  goOn(): void {
    this.#move(note(""), () => {});
  }

  back(): void {
    const last = this.entries.findLastIndex((entry) => entry.isMove);
    const save = this.entries[last]?.save;
    if (save === undefined) return;
    this.#session.load(fromBase64(save));
    this.entries = this.entries.slice(0, last);
    this.#resume();
  }

  setLanguage(tag: string): void {
    this.#session.setLanguage(tag, this.#options.languages ?? []);
    this.language = tag;
    const past = this.#session.clone();
    try {
      this.entries = this.entries.map((entry) => this.#reworded(entry, past));
    } finally {
      past.dispose();
    }
    this.#resume();
  }

  toJSON(): { entries: Entry[]; language: string; save: string } {
    return { entries: this.entries, language: this.language, save: this.#save() };
  }

  /** Goes on from `toJSON`, which may be of an earlier draft of the story. */
  restore({ entries, language, save }: ReturnType<Reading["toJSON"]>): void {
    const notes = this.#session.load(fromBase64(save));
    this.entries = [...entries, ...notes.map(note)];
    this.setLanguage(language);
  }

  dispose(): void {
    this.#session.dispose();
  }

  get #talk(): Talk | undefined {
    return this.#session.talks[0];
  }

  #save(): string {
    return btoa(Array.from(this.#session.save(), (byte) => String.fromCharCode(byte)).join(""));
  }

  #move(entry: Entry, act: () => void): void {
    const save = this.#save();
    act();
    this.entries.push({ ...entry, save, isMove: true, language: this.language });
    this.#play();
    this.entries = this.entries.slice(-MOST_ENTRIES);
  }

  #resume(): void {
    const talk = this.#talk;
    const event = talk?.waiting;
    if (event?.type === "menu" || (event && "returns" in event && event.returns)) {
      this.prompt = event;
    } else {
      this.prompt = { type: talk ? "more" : "over" };
    }
  }

  #play(): void {
    const talk = this.#talk;
    try {
      for (let count = 0; talk && count < MOST_EVENTS_AT_ONCE; count++) {
        if (!this.#step(talk)) break;
      }
    } catch (error) {
      // A game's own mistake is not the reader's to see.
      if (!(error instanceof ChinwagError)) throw error;
      this.entries.push({ ...note(error.message), kind: "fault" });
    } finally {
      this.#resume();
    }
  }

  /** Plays one event, and says whether to go on without the reader. */
  #step(talk: Talk): boolean {
    const event = talk.next();
    switch (event.type) {
      case "line": {
        const { speaker, character } = event;
        const [source, last] = [sourceOf(event), this.entries.at(-1)];
        // A `[say]` choice is already there.
        if (last?.kind === "choice" && last.source === source) return true;
        const when = { save: this.#save(), language: this.language };
        this.entries.push({
          kind: "line",
          speaker,
          character,
          source,
          ...wordingOf(event),
          ...when,
        });
        return true;
      }
      case "menu":
        return false;
      case "end":
        this.entries.push(note(event.outcome ? `The end: ${event.outcome}` : "The end"));
        return false;
      default:
        if (event.returns && event.standIn === undefined) return false;
        if (event.standIn !== undefined) talk.answer(event.standIn);
        if (event.type === "command") this.entries.push(note(spell(event)));
        return true;
    }
  }

  #reworded(entry: Entry, past: Session): Entry {
    if (!entry.source || !entry.save || entry.language === this.language) return entry;
    past.load(fromBase64(entry.save));
    const event = past.talks[0]?.waiting;
    const line = event?.type === "line" ? event : undefined;
    const shown = event?.type === "menu" ? event.choices : line ? [line] : [];
    const passage = shown.find((it) => sourceOf(it) === entry.source);
    if (!passage) return entry;
    return { ...entry, ...wordingOf(passage), speaker: line?.speaker, language: this.language };
  }
}

function note(text: string): Entry {
  return { kind: "note", text, tags: [] };
}

function sourceOf({ module, id }: { module: string; id: string }): string {
  return `${module}@${id}`;
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const letters = atob(text);
  return new Uint8Array(letters.length).map((_, at) => letters.charCodeAt(at));
}
