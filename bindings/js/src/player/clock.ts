// Counts down a menu's `[#timeout]`.

import { make } from "./dom.js";
import type { Entry } from "./entry.js";
import type { Scene } from "./prompt.js";
import type { Prompt } from "./reading.js";

/** In seconds, as are all times here. */
const TICK = 0.1;
/** A longer gap means that the page was not running, as under `confirm` or in sleep. */
const LONGEST_TICK = 0.5;
/** Lines appear whole, so the clock first waits as long as they take to read. */
const READING_TIME_OF_LETTER = 0.05;

/** The seconds that a prompt allows, and the choice that is then taken, if it is timed. */
function timingOf(prompt: Prompt): [seconds: number, index: number] | undefined {
  if (prompt.type !== "menu") return undefined;
  const { timeout } = prompt.data;
  const index = prompt.choices.findIndex((it) => it.enabled && it.data.default === true);
  return typeof timeout === "number" && timeout > 0 && index >= 0 ? [timeout, index] : undefined;
}

function readingTime(entries: readonly Entry[]): number {
  const latest = entries.slice(entries.findLastIndex((it) => it.isMove) + 1);
  const letters = latest.reduce((sum, it) => sum + (it.kind === "line" ? it.text.length : 0), 0);
  return letters * READING_TIME_OF_LETTER;
}

export class Clock {
  readonly #bar = make("progress", { ariaHidden: "true" });
  readonly #number = make("span");
  readonly #element = make("div", { className: "chinwag-clock", role: "timer" });
  readonly #parent: HTMLElement;
  readonly #host: ClockHost;
  readonly #observer = new IntersectionObserver((changes) => {
    this.#isInView = changes.at(-1)?.isIntersecting ?? false;
  });
  #isInView = false;
  #prompt: Prompt | undefined;
  #timer: ReturnType<typeof setInterval> | undefined;
  /** Whether it has met a timed menu. */
  isNeeded = false;

  constructor(parent: HTMLElement, host: ClockHost) {
    [this.#parent, this.#host] = [parent, host];
    this.#element.append(this.#bar, this.#number);
    this.#observer.observe(parent);
  }

  /** Joins the prompt that has just been drawn. It starts afresh unless that is the same as before. */
  show({ reading, book }: Scene, isOn: boolean): void {
    const timing = timingOf(reading.prompt);
    this.isNeeded ||= timing !== undefined;
    if (!isOn || reading.prompt !== this.#prompt) this.#stop();
    this.#parent.removeAttribute("aria-description");
    if (!timing || !isOn) return;
    const [seconds, index] = timing;
    this.#element.ariaLabel = book.word("timeLeft");
    this.#parent.prepend(this.#element);
    // A timer is not read out as it runs, so a screen reader tells of it with the choices.
    this.#parent.setAttribute("aria-description", `${book.word("timeLeft")}: ${seconds}`);
    const choice = this.#parent.querySelectorAll<HTMLElement>("li > button")[index];
    if (choice)
      Object.assign(choice, { className: "chinwag-default", title: book.word("byDefault") });
    if (!this.#prompt) this.#start(seconds, readingTime(reading.entries), index);
    this.#prompt = reading.prompt;
  }

  dispose(): void {
    this.#stop();
    this.#observer.disconnect();
  }

  #start(seconds: number, toRead: number, index: number): void {
    let [left, then] = [seconds, performance.now()];
    const draw = () => {
      Object.assign(this.#bar, { max: seconds, value: left });
      this.#number.textContent = String(Math.ceil(left));
    };
    draw();
    this.#timer = setInterval(() => {
      const passed = Math.min((performance.now() - then) / 1000, LONGEST_TICK);
      then = performance.now();
      if (document.hidden || this.#host.isHeld()) return;
      toRead -= passed;
      if (toRead > 0 || !this.#isInView || this.#host.isSpeaking()) return;
      left -= passed;
      if (left > 0) return draw();
      this.#stop();
      this.#host.take(index);
    }, TICK * 1000);
  }

  #stop(): void {
    clearInterval(this.#timer);
    this.#prompt = undefined;
  }
}

interface ClockHost {
  /** Whether the reader is busy with something else. */
  isHeld: () => boolean;
  isSpeaking: () => boolean;
  /** Time is up. */
  take: (index: number) => void;
}
