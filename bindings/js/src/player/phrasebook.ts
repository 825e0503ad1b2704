// How the player speaks in one language: its own words, and the story's questions.

import type { Value } from "../index.js";
import type { Question } from "./answers.js";
import { make } from "./dom.js";
import { nearest, type Writing, writingOf, writingOfText } from "./languages.js";
import { WORDS, type Words } from "./words.js";

type ByLanguage<Texts> = Readonly<Record<string, Readonly<Texts>>>;

export interface PhrasebookOptions {
  /** The player's own words, by language. They are added to those that it comes with. */
  words?: ByLanguage<Partial<Words>>;
  /** By language, how to put each query, command or extern to the reader. `{1}` is an argument. */
  questions?: ByLanguage<Record<string, string>>;
  sourceLanguage?: string;
}

export class Phrasebook {
  readonly language: string;
  readonly #source: string;
  readonly #options: PhrasebookOptions;

  constructor(language: string, options: PhrasebookOptions) {
    this.language = language;
    this.#source = options.sourceLanguage ?? "en";
    this.#options = options;
  }

  word(key: keyof Words): string {
    return this.#word(key)[0];
  }

  say(key: keyof Words): HTMLElement {
    const [text, tag] = this.#word(key);
    return make("span", writingOf(tag), text);
  }

  /** Without a wording of the writer's, `has_item("key")` is "Has item key?" */
  ask({ name, args }: Question): HTMLElement {
    const [pattern, tag = this.#source] = this.#find(name, [this.#options.questions]) ?? [];
    const words = `${name.replace(/[_.]/g, " ")} ${args.join(", ")}`.trim();
    const text =
      pattern?.replace(/\{(\d+)\}/g, (whole, number) => args[number - 1] ?? whole) ??
      `${words.replace(/^./u, (first) => first.toUpperCase())}?`;
    return make("span", this.writingOf(text, tag), text);
  }

  tell(question: Question, answer: Value): string {
    if (typeof answer === "object")
      return answer.map((it) => this.tell(question, it)).join(", ") || "—";
    if (typeof answer === "boolean") return this.word(answer ? "yes" : "no");
    return question.variants.length > 0 ? String(answer).replaceAll("_", " ") : String(answer);
  }

  /** So that it is read back as it is, whatever the language makes of a point. */
  spellNumber(number: number): string {
    const locale = writingOf(this.language).lang || "en";
    return number.toLocaleString(locale, { useGrouping: false, maximumSignificantDigits: 17 });
  }

  /** Of a text of the story. */
  writingOf(text: string, language = this.language): Writing {
    return writingOfText(text, language, this.#source);
  }

  #word(key: keyof Words): [text: string, tag: string] {
    return this.#find(key, [this.#options.words, WORDS]) ?? [WORDS.en[key], "en"];
  }

  /** From the nearest language that has it, or else in the story's own. */
  #find(
    key: string,
    tables: (ByLanguage<Partial<Record<string, string>>> | undefined)[],
  ): [text: string, tag: string] | undefined {
    for (const wanted of [this.language, this.#source, "en"]) {
      for (const table of tables) {
        for (const tag of nearest(wanted, Object.keys(table ?? {}))) {
          const text = table?.[tag]?.[key];
          if (typeof text === "string") return [text, tag];
        }
      }
    }
    return undefined;
  }
}
