import { describeLanguage, make, OWN_WORDS } from "./dom.js";
import type { Entry } from "./reading.js";
import { drawWording } from "./wording.js";

/** The golden angle keeps each new speaker's hue far from those before it. */
const HUE_STEP = 137.5;

/** The talk so far, as a live region. Rows stay in place, so a screen reader hears only new ones. */
export class Transcript {
  element = make("div", {
    className: "chinwag-transcript",
    role: "log",
    ariaLive: "polite",
    ariaLabel: "Transcript",
  });
  #rows = new Map<Entry, HTMLElement>();
  readonly #characters: string[] = [];

  /** Returns the first row that is new. */
  show(entries: readonly Entry[]): HTMLElement | undefined {
    const old = this.#rows;
    this.#rows = new Map(entries.map((entry) => [entry, old.get(entry) ?? this.#draw(entry)]));
    for (const [entry, row] of old) if (!this.#rows.has(entry)) row.remove();
    let first: HTMLElement | undefined;
    let previous: HTMLElement | undefined;
    for (const [entry, row] of this.#rows) {
      if (!old.has(entry)) {
        first ??= row;
        if (previous) previous.after(row);
        else this.element.prepend(row);
      }
      previous = row;
    }
    return first;
  }

  /** For rows that were heard already: a live region does not announce what it arrives with. */
  showQuietly(entries: readonly Entry[]): void {
    const old = this.element;
    this.element = old.cloneNode() as HTMLDivElement;
    this.#rows.clear();
    this.show(entries);
    old.replaceWith(this.element);
  }

  #draw(entry: Entry): HTMLElement {
    const { lang, dir } = entry.source ? describeLanguage(entry.language ?? "") : OWN_WORDS;
    const text = make("span", { lang, dir }, ...drawWording(entry));
    const isNarration = entry.kind === "line" && entry.speaker === undefined;
    const className = `chinwag-${isNarration ? "narration" : entry.kind}`;
    const row = make("p", { className, lang, dir }, text);
    if (entry.speaker === undefined) return row;
    const character = entry.character ?? entry.speaker;
    if (!this.#characters.includes(character)) this.#characters.push(character);
    row.style.setProperty("--hue", String(35 + HUE_STEP * this.#characters.indexOf(character)));
    row.prepend(make("b", { className: "chinwag-speaker" }, entry.speaker), " ");
    return row;
  }
}
