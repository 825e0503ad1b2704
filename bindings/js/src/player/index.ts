// A small accessible player. Its look is in `chinwag/player.css`.

import type { Story } from "../index.js";
import { AnswerList } from "./answer-list.js";
import { Clock } from "./clock.js";
import { button, make } from "./dom.js";
import type { Entry } from "./entry.js";
import { ignoreDoubleClicks, ignoreLatePicks, listenToKeys } from "./input.js";
import { nameOf, nearest, writingOf } from "./languages.js";
import { Phrasebook, type PhrasebookOptions } from "./phrasebook.js";
import { Bookmark } from "./place.js";
import { drawPrompt, type Scene } from "./prompt.js";
import { Reading, type ReadingOptions } from "./reading.js";
import { Transcript } from "./transcript.js";
import { type VoiceOptions, Voices } from "./voices.js";

export type { Words } from "./words.js";

export interface PlayerOptions extends ReadingOptions, PhrasebookOptions, VoiceOptions {
  title?: string;
  /** Keeps the reader's place in `localStorage`, under this key. */
  storageKey?: string;
  /** Any text that changes whenever the story does. A returning reader is told of a new one. */
  edition?: string;
  /** Whether commands, outcomes and choices' data are shown before the reader asks for them. */
  workings?: boolean;
}

/** Plays a story inside an element. The story and languages must outlive it. */
export class Player {
  /** Holds the clock of a timed menu, as while the game is paused. */
  isPaused = false;
  readonly #options: PlayerOptions;
  readonly #reading: Reading;
  readonly #modules: readonly string[];
  readonly #tags: readonly string[];
  readonly #bookmark: Bookmark | undefined;
  readonly #voices: Voices;
  #pickedLanguage: string | undefined;
  #isMuted = false;
  /** Such a place is left as it is until the reader moves, since this edition may be the older. */
  #isOfOtherEdition = false;
  /** It stays until the reader's next move. */
  #notice: "updated" | "unread" | "notKept" | "unheard" | undefined;

  readonly #transcript = new Transcript();
  readonly #answers = new AnswerList();
  readonly #prompt = make("div", { className: "chinwag-prompt", role: "group", tabIndex: -1 });
  readonly #status = make("p", { className: "chinwag-note", role: "status" });
  readonly #back = make("button", { type: "button", onclick: (click) => this.#goBack(click) });
  readonly #restart = button(() => this.#startAgain());
  readonly #mute = button(() => this.#toggleMute());
  readonly #languages = make("select", { onchange: () => this.#changeLanguage() });
  readonly #workings = make("input", { type: "checkbox", onchange: () => this.#redraw() });
  readonly #workingsLabel = make("span");
  readonly #untimed = make("input", { type: "checkbox", onchange: () => this.#toggleClock() });
  readonly #untimedLabel = make("label");
  readonly #clock = new Clock(this.#prompt, {
    isHeld: () => this.#isHeld(),
    isSpeaking: () => this.#voices.isSounding,
    take: (index) => this.#takeDefault(index),
  });
  // A click anywhere in it takes the focus, and so the keys.
  readonly #root = make("section", { className: "chinwag", tabIndex: -1 });
  readonly #listening = new AbortController();

  constructor(parent: Element, story: Story, options: PlayerOptions = {}) {
    const { sourceLanguage = "en", languages = [], storageKey, title } = options;
    this.#options = options;
    this.#modules = story.modules;
    this.#tags = [...new Set([sourceLanguage, ...languages.map(({ tag }) => tag)])];
    this.#reading = new Reading(story, options, this.#language());
    this.#bookmark = storageKey === undefined ? undefined : new Bookmark(storageKey);
    this.#voices = new Voices(options, () => {
      this.#notice ??= "unheard";
      this.#drawNotice(this.#scene());
    });

    for (const value of this.#tags) {
      const name = nameOf(value) ?? (value === "und" ? "Original" : value);
      this.#languages.append(make("option", { value, lang: writingOf(value).lang }, name));
    }
    this.#languages.hidden = this.#tags.length < 2;
    Object.assign(this.#mute, { className: "chinwag-mute", hidden: !options.recording });
    this.#workings.checked = options.workings ?? false;
    this.#untimedLabel.append(this.#untimed, "");
    this.#root.append(
      title ? make("h1", { dir: "auto" }, title) : "",
      make("header", {}, this.#mute, this.#languages, this.#back, this.#restart),
      this.#transcript.element,
      this.#prompt,
      this.#status,
      make(
        "footer",
        { className: "chinwag-footer" },
        this.#answers.element,
        this.#untimedLabel,
        make("label", {}, this.#workings, this.#workingsLabel),
      ),
    );

    if (!this.#bookmark?.hasNews || !this.#restore()) this.#reading.restart();
    this.#store();
    this.#redraw();
    parent.append(this.#root);
    if (this.#reading.moves > 0) this.#status.scrollIntoView({ block: "nearest" });
    else this.#speak(this.#reading.entries);

    const { signal } = this.#listening;
    listenToKeys(this.#root, this.#prompt, () => this.#goOn(), signal);
    ignoreDoubleClicks(this.#root, this.#prompt);
    addEventListener("storage", () => this.#catchUp(), { signal });
  }

  /** Takes the player off the page, and frees its session. */
  dispose(): void {
    this.#listening.abort();
    this.#clock.dispose();
    this.#voices.stop();
    this.#root.remove();
    this.#reading.dispose();
  }

  /** The one that the reader picked, or else the first of the browser's that the story has. */
  #language(): string {
    const wanted = [this.#pickedLanguage ?? [], navigator.languages].flat();
    return wanted.flatMap((tag) => nearest(tag, this.#tags))[0] ?? this.#tags[0] ?? "en";
  }

  #changeLanguage(): void {
    const tag = this.#languages.value;
    this.#catchUp();
    this.#pickedLanguage = tag;
    this.#voices.stop();
    this.#reading.setLanguage(tag);
    this.#store();
    this.#redraw();
    this.#prompt.scrollIntoView({ block: "nearest" });
  }

  #toggleMute(): void {
    const isMuted = !this.#isMuted;
    this.#catchUp();
    this.#isMuted = isMuted;
    this.#voices.stop();
    this.#store();
    this.#mute.ariaPressed = String(isMuted);
  }

  #toggleClock(): void {
    const isUntimed = this.#untimed.checked;
    this.#catchUp();
    this.#untimed.checked = isUntimed;
    this.#store();
    this.#redraw();
  }

  #isHeld(): boolean {
    const { open, hidden } = this.#answers.element;
    const isCovered = document.querySelector("dialog:modal")?.contains(this.#root) === false;
    return this.isPaused || (open && !hidden) || isCovered;
  }

  #takeDefault(index: number): void {
    const focus = document.activeElement;
    // The reader may be using another part of the page.
    const isAttended = focus === document.body || this.#root.contains(focus);
    ignoreLatePicks(this.#prompt);
    this.#act(() => this.#reading.choose(index), isAttended);
  }

  /** What was sounding stops, even if there is nothing new to hear. */
  #speak(entries: readonly Entry[]): void {
    this.#voices.play(this.#isMuted ? [] : entries);
  }

  #goOn(): boolean {
    const canGoOn = this.#reading.prompt.type === "more";
    if (canGoOn) this.#act(() => this.#reading.goOn());
    return canGoOn;
  }

  #goBack({ detail }: MouseEvent): void {
    if (!this.#reading.canGoBack) return;
    this.#act(() => this.#reading.back());
    // A reader at the keys may want another step.
    if (detail === 0) this.#back.focus({ preventScroll: true });
  }

  #startAgain(): void {
    if (this.#reading.moves === 0 || confirm(this.#scene().book.word("confirmRestart"))) {
      this.#act(() => this.#reading.restart());
    }
  }

  #act(change: () => void, takesFocus = true): void {
    // The move was meant for a place that another tab has left.
    if (this.#catchUp()) return;
    const isInAnswers = this.#answers.element.contains(document.activeElement);
    const old = new Set(this.#reading.entries);
    change();
    this.#notice = undefined;
    this.#isOfOtherEdition = false;
    this.#store();
    const firstNew = this.#transcript.show(this.#draw());
    this.#speak(this.#reading.entries.filter((entry) => !old.has(entry)));
    if (!takesFocus) return;
    if (isInAnswers && this.#answers.element.contains(document.activeElement)) return;
    // The control that had the focus is gone. A held Enter must not pick from the next menu.
    const field = this.#prompt.querySelector<HTMLElement>("input, textarea");
    (field ?? this.#prompt).focus({ preventScroll: true });
    const room = Math.min(innerHeight, this.#root.parentElement?.clientHeight ?? 0) * 0.8;
    const top = firstNew?.getBoundingClientRect().top ?? Number.POSITIVE_INFINITY;
    const fits = this.#prompt.getBoundingClientRect().bottom - top < room;
    if (fits) this.#prompt.scrollIntoView({ block: "nearest" });
    else firstNew?.scrollIntoView({ block: "start" });
  }

  #scene(): Scene {
    const reading = this.#reading;
    const book = new Phrasebook(reading.language, this.#options);
    const [voices, showsWorkings] = [this.#voices, this.#workings.checked];
    return { reading, book, voices, showsWorkings, act: (it) => this.#act(it) };
  }

  #redraw(): void {
    this.#transcript.showQuietly(this.#draw());
  }

  /** Draws all but the transcript. */
  #draw(): Scene {
    const scene = this.#scene();
    const { reading, book } = scene;
    Object.assign(this.#root, writingOf(reading.language));
    this.#prompt.ariaLabel = book.word("turn");
    this.#prompt.replaceChildren(...drawPrompt(scene, this.#modules));
    this.#clock.show(scene, !this.#untimed.checked);
    this.#untimedLabel.hidden = !this.#clock.isNeeded;
    this.#untimedLabel.lastChild?.replaceWith(book.say("untimed"));
    Object.assign(this.#languages, { value: reading.language, ariaLabel: book.word("language") });
    this.#back.replaceChildren(book.say("back"));
    // Unlike `disabled`, this leaves it the focus.
    this.#back.ariaDisabled = reading.canGoBack ? null : "true";
    this.#restart.replaceChildren(book.say("restart"));
    this.#workingsLabel.replaceChildren(book.say("workings"));
    Object.assign(this.#mute, { title: book.word("mute"), ariaPressed: String(this.#isMuted) });
    this.#drawNotice(scene);
    this.#answers.show(scene);
    return scene;
  }

  #drawNotice({ book }: Scene): void {
    const notice = this.#notice ? book.say(this.#notice) : make("span");
    if (notice.textContent !== this.#status.textContent) this.#status.replaceChildren(notice);
  }

  #store(): void {
    // A place that could not be read is left for whatever can, until the reader plays on.
    if (!this.#bookmark || this.#notice === "unread") return;
    const { edition } = this.#options;
    const picked = {
      language: this.#pickedLanguage,
      isMuted: this.#isMuted,
      isUntimed: this.#untimed.checked,
    };
    const isKept = this.#isOfOtherEdition
      ? this.#bookmark.amend({ ...picked, told: edition })
      : this.#bookmark.write({ ...this.#reading.place, ...picked, edition });
    if (!isKept) this.#notice = "notKept";
  }

  /** Follows the reader to where another tab has taken them, if one has. */
  #catchUp(): boolean {
    if (!this.#bookmark?.hasNews || !this.#restore()) return false;
    // The other tab may hold the older edition.
    this.#notice = undefined;
    this.#voices.stop();
    this.#redraw();
    return true;
  }

  #restore(): boolean {
    const [reading, { edition }] = [this.#reading, this.#options];
    try {
      const place = this.#bookmark?.read();
      if (!place) return false;
      this.#pickedLanguage = place.language;
      this.#isMuted = place.isMuted ?? false;
      this.#untimed.checked = place.isUntimed ?? false;
      reading.language = this.#language();
      reading.restore(place, edition !== undefined && edition === place.edition);
      const isNewDraft = edition !== undefined && edition !== place.edition;
      if (isNewDraft && place.moves === 0) reading.restart();
      this.#isOfOtherEdition = isNewDraft && place.moves > 0 && place.edition !== undefined;
      this.#notice = this.#isOfOtherEdition && place.told !== edition ? "updated" : undefined;
      return true;
    } catch {
      this.#notice = "unread";
      return false;
    }
  }
}
