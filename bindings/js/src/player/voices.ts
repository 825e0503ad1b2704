// Plays the recordings of the transcript's rows, one after another.

import { button } from "./dom.js";
import type { Entry } from "./entry.js";

export interface VoiceOptions {
  /** The address of a line's recording, from its voice key and the tag of its language. */
  recording?: (voice: string, language: string) => string | undefined;
}

export class Voices {
  readonly #options: VoiceOptions;
  readonly #onFailure: () => void;
  // Some browsers let an element play unasked only once the reader has started that very one.
  readonly #audio = new Audio();
  readonly #buttons = new WeakMap<Entry, HTMLElement>();
  /** The first is sounding. */
  #queue: Entry[] = [];

  constructor(options: VoiceOptions, onFailure: () => void) {
    this.#options = options;
    this.#onFailure = onFailure;
    this.#audio.onended = () => this.play(this.#queue.slice(1));
    this.#audio.onerror = () => {
      this.#onFailure();
      this.play(this.#queue.slice(1));
    };
  }

  get isSounding(): boolean {
    return this.#queue.length > 0;
  }

  /** Stops what is sounding, and plays those of the entries that have a recording. */
  play(entries: readonly Entry[]): void {
    this.#show(false);
    const queue = entries.filter((entry) => this.#addressOf(entry));
    this.#queue = queue;
    this.#show(true);
    const address = queue[0] && this.#addressOf(queue[0]);
    if (!address) return void this.#audio.pause();
    this.#audio.src = address;
    this.#audio.play().catch(({ name }) => {
      // The browser wants a click first, which the row's button will be.
      if (name === "NotAllowedError" && this.#queue === queue) this.stop();
    });
  }

  stop(): void {
    this.play([]);
  }

  /**
   * If the entry has a recording, a button that plays on from it to the reader's next move. A piece
   * of a line takes the `shared` one of an earlier piece, if there is one.
   */
  button(
    entry: Entry,
    label: string,
    all: () => readonly Entry[],
    shared: HTMLElement | null,
  ): HTMLElement | undefined {
    if (!this.#addressOf(entry)) return undefined;
    const element: HTMLElement =
      shared ??
      button(() => {
        if (this.#soundingButton === element) return this.stop();
        const later = all().slice(all().indexOf(entry) + 1);
        const move = later.findIndex((it) => it.isMove);
        this.play([entry, ...(move < 0 ? later : later.slice(0, move))]);
      });
    this.#buttons.set(entry, element);
    const ariaPressed = String(this.#soundingButton === element);
    return Object.assign(element, { className: "chinwag-listen", title: label, ariaPressed });
  }

  #addressOf({ voice, language }: Entry): string | undefined {
    return voice && language ? this.#options.recording?.(voice, language) : undefined;
  }

  get #soundingButton(): HTMLElement | undefined {
    return this.#queue[0] && this.#buttons.get(this.#queue[0]);
  }

  #show(isSounding: boolean): void {
    const element = this.#soundingButton;
    if (element) element.ariaPressed = String(isSounding);
  }
}
