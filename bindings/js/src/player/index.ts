// A small accessible player. Its look is in `chinwag/player.css`.

import type { Story } from "../index.js";
import { button, describeLanguage, make, OWN_WORDS } from "./dom.js";
import { drawPrompt } from "./prompt.js";
import { Reading, type ReadingOptions } from "./reading.js";
import { Transcript } from "./transcript.js";

export interface PlayerOptions extends ReadingOptions {
  title?: string;
  /** Keeps the reader's place in `localStorage`, under this key. */
  storageKey?: string;
}

/** Plays a story inside an element. The story and languages must outlive it. */
export class Player {
  readonly #reading: Reading;
  readonly #modules: readonly string[];
  readonly #storageKey: string | undefined;
  readonly #transcript = new Transcript();
  readonly #prompt = make("div", {
    className: "chinwag-prompt",
    role: "group",
    ariaLabel: "Your turn",
    tabIndex: -1,
  });
  readonly #status = make("p", { className: "chinwag-note", role: "status", ...OWN_WORDS });
  readonly #back = button(() => this.#act(() => this.#reading.back()), "Back");
  readonly #languages = make("select", { ariaLabel: "Language" });
  // A click anywhere in it takes the focus, and so the keys.
  readonly #root = make("section", { className: "chinwag", tabIndex: -1 });
  readonly #listening = new AbortController();

  constructor(parent: Element, story: Story, options: PlayerOptions = {}) {
    const reading = new Reading(story, options);
    this.#reading = reading;
    this.#modules = story.modules;
    this.#storageKey = options.storageKey;

    const tags = new Set([reading.language, ...(options.languages ?? []).map(({ tag }) => tag)]);
    for (const value of tags) {
      const { name, lang } = describeLanguage(value);
      this.#languages.append(make("option", { value, lang }, name));
    }
    this.#languages.hidden = tags.size < 2;
    this.#languages.onchange = () => {
      reading.setLanguage(this.#languages.value);
      this.#transcript.showQuietly(reading.entries);
      this.#draw();
      this.#prompt.scrollIntoView({ block: "nearest" });
    };

    const restart = button(() => {
      if (!reading.canGoBack || confirm("Start the story again, and lose your place?")) {
        this.#act(() => reading.restart());
      }
    }, "Restart");
    const tools = make("div", OWN_WORDS, this.#languages, this.#back, restart);
    const title = options.title ? [make("h1", { dir: "auto" }, options.title)] : [];
    const header = make("header", {}, ...title, tools);
    this.#root.append(header, this.#transcript.element, this.#prompt, this.#status);

    if (!this.#restore()) reading.restart();
    if (!tags.has(reading.language)) reading.setLanguage(options.sourceLanguage ?? "en");
    parent.append(this.#root);
    this.#draw();
    if (reading.canGoBack) this.#prompt.scrollIntoView({ block: "nearest" });
    document.addEventListener("keydown", (key) => this.#press(key), this.#listening);
  }

  /** Takes the player off the page, and frees its session. */
  dispose(): void {
    this.#listening.abort();
    this.#root.remove();
    this.#reading.dispose();
  }

  #act(change: () => void): void {
    change();
    const firstNew = this.#draw();
    // The control that had the focus is gone. A held Enter must not pick from the next menu.
    (this.#prompt.querySelector("input") ?? this.#prompt).focus({ preventScroll: true });
    const room = Math.min(innerHeight, this.#root.parentElement?.clientHeight ?? 0) * 0.8;
    const top = firstNew?.getBoundingClientRect().top ?? Number.POSITIVE_INFINITY;
    const fits = this.#prompt.getBoundingClientRect().bottom - top < room;
    if (fits) this.#prompt.scrollIntoView({ block: "nearest" });
    else firstNew?.scrollIntoView({ block: "start" });
  }

  /** Returns the first row that is new. */
  #draw(): HTMLElement | undefined {
    const reading = this.#reading;
    const { lang, dir } = describeLanguage(reading.language);
    Object.assign(this.#prompt, { lang, dir });
    this.#prompt.replaceChildren(...drawPrompt(reading, this.#modules, (it) => this.#act(it)));
    this.#languages.value = reading.language;
    this.#back.disabled = !reading.canGoBack;
    this.#store();
    return this.#transcript.show(reading.entries);
  }

  #press(key: KeyboardEvent): void {
    const target = key.target;
    if (!(target instanceof Element) || target.matches("input")) return;
    const isAlone = document.querySelectorAll("section.chinwag").length === 1;
    if (!this.#root.contains(target) && !(isAlone && target === document.body)) return;
    if (key.ctrlKey || key.metaKey || key.altKey || key.repeat) return;
    // The key's place serves a layout whose top row types something else.
    const digit = /^[1-9]$/.exec(key.key)?.[0] ?? /^Digit([1-9])$/.exec(key.code)?.[1];
    if (!digit) return;
    key.preventDefault();
    this.#prompt.querySelectorAll<HTMLElement>("li > button")[Number(digit) - 1]?.click();
  }

  #store(): void {
    if (this.#storageKey === undefined) return;
    try {
      localStorage.setItem(this.#storageKey, JSON.stringify(this.#reading));
    } catch {
      this.#status.textContent ||= "This browser is not keeping your place.";
    }
  }

  #restore(): boolean {
    let stored: string | null = null;
    try {
      if (this.#storageKey !== undefined) stored = localStorage.getItem(this.#storageKey);
      if (stored === null) return false;
      this.#reading.restore(JSON.parse(stored));
      this.#transcript.show(this.#reading.entries);
      return true;
    } catch {
      if (stored !== null) this.#status.textContent = "Your saved place could not be read.";
      return false;
    }
  }
}
