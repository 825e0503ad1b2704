// One reader's way through a story: the session, and the transcript so far. It draws nothing.

import type { Call, Choice, Handlers, Language, Menu, Story, Talk, Value } from "../index.js";
import { ChinwagError, Session } from "../index.js";
import { Answers, type Question, questionOf } from "./answers.js";
import { type Entry, latest, plainEntry } from "./entry.js";
import { fromMoment, toMoment, toPlain } from "./moment.js";
import type { Place } from "./place.js";
import { spell, spellValue, wordingOf } from "./wording.js";

export interface ReadingOptions extends Handlers {
  /** Where to begin. Without this or a default start, the reader picks a module. */
  start?: string | undefined;
  languages?: readonly Language[];
  /** The language that the scripts are written in. The default is `en`. */
  sourceLanguage?: string;
  /** Makes every playthrough roll the same dice. */
  seed?: number | bigint;
}

/** What the reader is asked for. `more` breaks up a long run of lines, and `over` is between talks. */
export type Prompt = Menu | Call | { type: "more" } | { type: "over" };

const MOST_LINES_AT_ONCE = 40;
/** So that an endless loop of calls gives the reader a turn. */
const MOST_EVENTS_AT_ONCE = 5000;

export class Reading {
  entries: Entry[] = [];
  prompt: Prompt = { type: "over" };
  answers = new Answers();
  /** How many the reader has made, which may be more than the entries reach back to. */
  moves = 0;
  language: string;
  readonly start: string | undefined;
  readonly #story: Story;
  readonly #options: ReadingOptions;
  #session: Session;

  constructor(story: Story, options: ReadingOptions, language: string) {
    const commands = Object.entries(options.commands ?? {}).map(([name, handler]) => {
      const noted = (...args: Value[]) => {
        this.entries.push(plainEntry("command"));
        return handler(...args);
      };
      return [name, noted];
    });
    this.#story = story;
    this.#options = { ...options, commands: Object.fromEntries(commands) };
    this.#session = new Session(story, this.#options);
    this.language = language;
    this.start = options.start ?? story.defaultStart;
  }

  get canGoBack(): boolean {
    return this.entries.some((entry) => entry.isMove && entry.moment);
  }

  get place(): Omit<Place, "edition" | "language"> {
    const { entries, moves } = this;
    return { entries, moves, questions: this.answers.questions, moment: this.#moment() };
  }

  restart(): void {
    this.#session.dispose();
    this.#session = new Session(this.#story, this.#options);
    [this.entries, this.moves, this.answers] = [[], 0, this.answers.forNewPlaythrough()];
    this.setLanguage(this.language);
    if (this.start === undefined) return;
    this.#session.start(this.start);
    this.#play();
  }

  /** Goes on from a place. If that may be in another draft, the transcript takes the new words. */
  restore(place: Place, isSameDraft: boolean): void {
    this.#session.setLanguage(this.language, this.#options.languages ?? []);
    this.#load(place.moment, new Answers(place.questions));
    [this.entries, this.moves] = [place.entries, place.moves];
    this.#reword((entry) => !isSameDraft || entry.language !== this.language);
    this.#resume();
  }

  begin(at: string): void {
    const entry = plainEntry(at === this.start ? "note" : "choice", at);
    this.#move(entry, () => this.#session.start(at));
  }

  choose(index: number): void {
    const choices = this.prompt.type === "menu" ? this.prompt.choices : [];
    const choice = choices[index];
    if (!choice?.enabled) return;
    const entry: Entry = { kind: "choice", source: sourceOf(choice), ...wordingOf(choice) };
    const item = itemOf(choice);
    if (item !== undefined) {
      const isAlike = (it: Choice) => sourceOf(it) === entry.source && itemOf(it) === item;
      entry.each = { item, nth: choices.slice(0, index).filter(isAlike).length };
    }
    this.#move(entry, () => this.#talk?.choose(index));
  }

  /** Throws, and changes nothing, if the answer has the wrong type. */
  answer(call: Call, value: Value): void {
    const question = questionOf(call);
    this.#move({ ...plainEntry("answer"), question, answer: toPlain(value) }, () => {
      this.#talk?.answer(value);
      // Each time that a command is sent is a deed of its own.
      if (call.type === "query") this.answers.give(question, value);
    });
  }

  /** Play goes over what has been asked since the last command or choice, so a menu may change. */
  changeAnswer(question: Question, value: Value): void {
    const mark = this.#mark();
    const moment = this.entries[mark]?.moment;
    if (moment) this.#returnTo(mark, moment);
    this.answers.give(question, value);
    if (moment) this.#play();
  }

  goOn(): void {
    this.#move(plainEntry("note"), () => {});
  }

  back(): void {
    const last = this.entries.findLastIndex((entry) => entry.isMove);
    const { moment, question } = this.entries[last] ?? {};
    if (moment === undefined) return;
    this.#returnTo(last, moment);
    if (question) this.answers.forget(question.key);
    this.#resume();
  }

  setLanguage(tag: string): void {
    this.#session.setLanguage(tag, this.#options.languages ?? []);
    this.language = tag;
    this.#reword((entry) => entry.language !== tag);
    this.#resume();
  }

  dispose(): void {
    this.#session.dispose();
  }

  get #talk(): Talk | undefined {
    return this.#session.talks[0];
  }

  #moment(): string {
    return toMoment(this.#session.save(), this.answers.externs);
  }

  #load(moment: string, answers = this.answers): void {
    const [save, externs] = fromMoment(moment);
    this.#session.load(save);
    this.answers = Object.assign(answers, { externs });
  }

  #returnTo(index: number, moment: string): void {
    this.#load(moment);
    this.moves -= this.entries.slice(index).filter((entry) => entry.isMove).length;
    this.entries = this.entries.slice(0, index);
  }

  #move(entry: Entry, act: () => void): void {
    const moment = this.#moment();
    act();
    this.entries.push({ ...entry, moment, isMove: true, language: this.language });
    this.moves++;
    this.#play();
  }

  /** Takes up a loaded talk. If an edit has taken what it waited at, it plays on. */
  #resume(): void {
    const talk = this.#talk;
    if (talk && !talk.waiting) this.#play();
    else this.#wait();
  }

  #wait(): void {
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
      if (talk) this.#run(talk);
    } catch (error) {
      // A game's own mistake is not the reader's to see.
      if (!(error instanceof ChinwagError)) throw error;
      this.entries.push(plainEntry("fault", error.message));
    } finally {
      this.entries = latest(this.entries);
      this.#wait();
    }
  }

  #run(talk: Talk): void {
    const waiting = talk.waiting;
    let event = waiting?.type === "query" ? waiting : talk.next();
    for (let [lines, events] = [0, 0]; ; event = talk.next()) {
      if (event.type === "menu") return;
      if (event.type === "end") return void this.entries.push(plainEntry("end", event.outcome));
      if (event.type !== "line") {
        if (!this.#standIn(talk, event) || ++events >= MOST_EVENTS_AT_ONCE) return;
        continue;
      }
      const { speaker, character, voice } = event;
      const [source, last] = [sourceOf(event), this.entries.findLast((it) => it.source)];
      // A `[say]` choice is already there.
      if (lines++ === 0 && last?.kind === "choice" && last.source === source) {
        this.entries = this.entries.map((it) => (it === last ? { ...it, voice } : it));
        continue;
      }
      const said = { speaker, character, continues: event.continues || undefined };
      const when = { moment: this.#moment(), language: this.language, voice };
      this.entries.push({ kind: "line", ...said, source, ...wordingOf(event), ...when });
      if (lines >= MOST_LINES_AT_ONCE) return;
    }
  }

  /** Plays the game's part in a call, and says whether that could be done without the reader. */
  #standIn(talk: Talk, call: Call): boolean {
    if (call.type === "command") {
      this.entries.push(plainEntry("command", spell(call)));
      this.answers.obey(call);
    } else if (this.#mark() < 0) {
      this.entries.push({ ...plainEntry("mark"), moment: this.#moment() });
    }
    if (!call.returns) return true;
    const answer = this.answers.to(call);
    if (answer === undefined) return false;
    try {
      talk.answer(answer);
      return true;
    } catch (error) {
      // An edit has changed the type since that answer was kept.
      if (!(error instanceof ChinwagError) || answer === call.standIn) throw error;
      this.answers.forget(spell(call));
      if (this.answers.to(call) === undefined) return false;
      talk.answer(call.standIn as Value);
      return true;
    }
  }

  /** The index of the mark from which play can be gone over, or -1. */
  #mark(): number {
    const last = this.entries.findLastIndex((it) => !/line|answer|end|fault/.test(it.kind));
    return this.entries[last]?.kind === "mark" ? last : -1;
  }

  #reword(isStale: (entry: Entry) => boolean): void {
    const past = this.#session.clone();
    try {
      this.entries = this.entries.map((it) => (isStale(it) ? this.#reworded(it, past) : it));
    } finally {
      past.dispose();
    }
  }

  #reworded(entry: Entry, past: Session): Entry {
    if (!entry.source || !entry.moment) return entry;
    past.load(fromMoment(entry.moment)[0]);
    const event = past.talks[0]?.waiting;
    const line = event?.type === "line" ? event : undefined;
    const choices = event?.type === "menu" ? event.choices : [];
    const shown = line ? [line] : choices.filter((it) => itemOf(it) === entry.each?.item);
    const nth = entry.each?.nth ?? 0;
    // Its module may have been renamed, or it may have moved to another.
    const passage =
      shown.filter((it) => sourceOf(it) === entry.source)[nth] ??
      shown.filter((it) => entry.source?.endsWith(`@${it.id}`))[nth];
    if (!passage) return entry;
    const speaking = {
      speaker: line?.speaker,
      character: line?.character,
      continues: line?.continues,
    };
    const voice = line?.voice ?? entry.voice;
    return { ...entry, ...wordingOf(passage), ...speaking, voice, language: this.language };
  }
}

function itemOf({ item }: Choice): string | undefined {
  return item === undefined ? item : spellValue(item);
}

function sourceOf({ module, id }: { module: string; id: string }): string {
  return `${module}@${id}`;
}
