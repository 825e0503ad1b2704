// What a game would know, kept in its absence: the externs, and the answers to calls.

import type { Call, Value } from "../index.js";
import { type Externs, fromPlain, type Plain, toPlain } from "./moment.js";
import { show, spell } from "./wording.js";

export interface Question {
  /** The call, as a script spells it. */
  key: string;
  name: string;
  args: string[];
  returns: string;
  variants: readonly string[];
  standIn?: Plain;
  /** The reader's own answer. */
  given?: Plain;
}

/** Of those that the reader has not answered. A call's arguments may never repeat. */
const MOST_QUESTIONS = 200;

export function questionOf(call: Call): Question {
  const { name, returns = "", variants, standIn } = call;
  const question = { key: spell(call), name, args: call.args.map(show), returns, variants };
  return standIn === undefined ? question : { ...question, standIn: toPlain(standIn) };
}

export class Answers {
  /** They are part of a moment, so a step back restores them. The reader's answers outlast it. */
  externs: Externs = new Map();
  readonly #asked: Map<string, Question>;

  constructor(asked: readonly Question[] = []) {
    this.#asked = new Map(asked.map((it) => [it.key, it]));
  }

  /** Those that have an answer, in the order in which they first came. */
  get questions(): Question[] {
    return [...this.#asked.values()].filter((it) => this.valueOf(it) !== undefined);
  }

  valueOf({ key, given, standIn }: Question): Value | undefined {
    const value = this.externs.get(key) ?? given ?? standIn;
    return value === undefined ? value : fromPlain(value);
  }

  /** The answer to a call, if the reader need not be asked. */
  to(call: Call): Value | undefined {
    const question = questionOf(call);
    const given = this.#asked.get(question.key)?.given;
    this.#asked.set(question.key, given === undefined ? question : { ...question, given });
    if (this.#asked.size > MOST_QUESTIONS) {
      const open = [...this.#asked.values()].filter((it) => it.given === undefined);
      if (open.length > MOST_QUESTIONS) this.#asked.delete(open[0]?.key ?? "");
    }
    return this.valueOf(this.#asked.get(question.key) ?? question);
  }

  /** An extern is set by a command, and read by a query of the same name. No other pair shares one. */
  obey({ name, args, returns }: Call): void {
    const [value, ...others] = args;
    if (value === undefined || others.length > 0 || returns) return;
    this.externs.set(`${name}()`, toPlain(value));
  }

  give(question: Question, value: Value): void {
    if (this.externs.has(question.key)) this.externs.set(question.key, toPlain(value));
    else this.#asked.set(question.key, { ...question, given: toPlain(value) });
  }

  forget(key: string): void {
    this.externs.delete(key);
    this.#asked.delete(key);
  }

  /** A new playthrough asks its questions again, but a stand-in that was changed stays so. */
  forNewPlaythrough(): Answers {
    const isChanged = (it: Question) => it.standIn !== undefined && it.given !== undefined;
    return new Answers(this.questions.filter(isChanged));
  }
}
