import { make } from "./dom.js";
import type { Entry } from "./entry.js";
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

  /** Returns the first row that is new. */
  show(scene: Scene): HTMLElement | undefined {
    const old = this.#rows;
    const rowsOf = (entry: Entry) => old.get(entry) ?? this.#draw(entry, scene);
    this.#rows = new Map(scene.reading.entries.map((entry) => [entry, rowsOf(entry)]));
    for (const [entry, rows] of old) if (!this.#rows.has(entry)) for (const it of rows) it.remove();
    let first: HTMLElement | undefined;
    let previous: HTMLElement | undefined;
    for (const [entry, rows] of this.#rows) {
      if (!old.has(entry)) {
        first ??= rows[0];
        if (previous) previous.after(...rows);
        else this.element.prepend(...rows);
      }
      previous = rows.at(-1) ?? previous;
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

  #drawPassage(entry: Entry, { book, reading, voices }: Scene): HTMLElement {
    const writing = book.writingOf(entry.text, entry.language);
    const isNarration = entry.kind === "line" && entry.speaker === undefined;
    const className = `chinwag-${isNarration ? "narration" : entry.kind}`;
    const text = make("span", writing, ...drawWording(entry));
    // A picked choice stays on the reader's side, whichever way its words run.
    const side = entry.kind === "line" ? writing : writingOf(book.language);
    const row = make("p", { className, ...side }, text);
    const listen = voices.button(entry, book.word("listen"), () => reading.entries);
    if (listen) row.append(listen);
    if (entry.speaker === undefined) return row;
    const character = entry.character ?? entry.speaker;
    if (!this.#characters.includes(character)) this.#characters.push(character);
    row.style.setProperty("--hue", String(35 + HUE_STEP * this.#characters.indexOf(character)));
    row.prepend(make("b", { className: "chinwag-speaker" }, entry.speaker), " ");
    return row;
  }
}
