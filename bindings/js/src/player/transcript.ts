import { make } from "./dom.js";
import { type Entry, isOfWorkings } from "./entry.js";
import { writingOf } from "./languages.js";
import { fromPlain } from "./moment.js";
import type { Scene } from "./prompt.js";
import { drawWording } from "./wording.js";

/** The golden angle keeps each new speaker's hue far from those before it. */
const HUE_STEP = 137.5;

/** The talk so far, as a live region. Rows stay in place, so a screen reader hears only new ones. */
export class Transcript {
  element = make("div", { className: "chinwag-transcript", role: "log", ariaLive: "polite" });
  #rows = new Map<Entry, HTMLElement[]>();
  readonly #characters: string[] = [];

  /** Returns the first row, or piece of one, that is new. */
  show(scene: Scene): HTMLElement | undefined {
    const [old, { entries }] = [this.#rows, scene.reading];
    const staying = new Set(entries);
    for (const [entry, rows] of old) if (!staying.has(entry)) for (const it of rows) it.remove();
    this.#rows = new Map();
    let first: HTMLElement | undefined;
    let previous: HTMLElement | undefined;
    /** The row that a piece would be added to. */
    let said: HTMLElement | undefined;
    for (const entry of entries) {
      const line = entry.continues ? said : undefined;
      let rows = old.get(entry);
      // The beginning of a piece's line may have dropped out of the transcript.
      if (!rows || rows.some((it) => it.parentElement !== (line ?? this.element))) {
        for (const it of rows ?? []) it.remove();
        rows = line ? [this.#addWords(line, entry, scene)] : this.#draw(entry, scene);
        if (!old.has(entry)) first ??= rows[0];
        if (!line && previous) previous.after(...rows);
        else if (!line) this.element.prepend(...rows);
      }
      this.#rows.set(entry, rows);
      if (line) continue;
      previous = rows.at(-1) ?? previous;
      if (entry.kind === "line" || entry.voice !== undefined) said = rows[0];
      else if (!isOfWorkings(entry)) said = undefined;
    }
    return first;
  }

  /** For rows that were heard already: a live region does not announce what it arrives with. */
  showQuietly(scene: Scene): void {
    const old = this.element;
    this.element = old.cloneNode() as HTMLDivElement;
    this.element.ariaLabel = scene.book.word("transcript");
    this.#rows.clear();
    this.show(scene);
    old.replaceWith(this.element);
  }

  #draw(entry: Entry, scene: Scene): HTMLElement[] {
    const { book, showsWorkings } = scene;
    const { kind, text, question, answer } = entry;
    const row = (className: string, ...children: (Node | string)[]) =>
      make("p", { className: `chinwag-${className}` }, ...children);
    if (kind === "line" || kind === "choice") return [this.#drawPassage(entry, scene)];
    if (question && answer !== undefined) {
      const told = make("bdi", {}, book.tell(question, fromPlain(answer)));
      const asked = book.ask(question);
      asked.append(" ", told);
      return [row("choice", asked)];
    }
    const own = kind === "end" || kind === "fault" ? [row(kind, book.say(kind))] : [];
    return showsWorkings && text ? [...own, row("note", make("bdi", {}, text))] : own;
  }

  #drawPassage(entry: Entry, scene: Scene): HTMLElement {
    const { book } = scene;
    const writing = book.writingOf(entry.text, entry.language);
    const isNarration = entry.kind === "line" && entry.speaker === undefined;
    const className = `chinwag-${isNarration ? "narration" : entry.kind}`;
    // A picked choice stays on the reader's side, whichever way its words run.
    const side = entry.kind === "line" ? writing : writingOf(book.language);
    const row = make("p", { className, ...side }, entry.continues ? "…" : "");
    this.#addWords(row, entry, scene);
    if (entry.speaker === undefined) return row;
    const character = entry.character ?? entry.speaker;
    if (!this.#characters.includes(character)) this.#characters.push(character);
    row.style.setProperty("--hue", String(35 + HUE_STEP * this.#characters.indexOf(character)));
    row.prepend(make("b", { className: "chinwag-speaker" }, entry.speaker), " ");
    return row;
  }

  /** Adds an entry's words to a row. One button, at the end, plays the recordings of them all. */
  #addWords(row: HTMLElement, entry: Entry, { book, reading, voices }: Scene): HTMLElement {
    const words = make("span", book.writingOf(entry.text, entry.language), ...drawWording(entry));
    const shared = row.querySelector("button");
    row.insertBefore(words, shared);
    const listen = voices.button(entry, book.word("listen"), () => reading.entries, shared);
    if (listen && !shared) row.append(listen);
    return words;
  }
}
