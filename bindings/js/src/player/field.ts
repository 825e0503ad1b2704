// The controls with which a question is answered, in the story or afterwards.

import type { Item, Value } from "../index.js";
import type { Question } from "./answers.js";
import { make } from "./dom.js";
import { plainNumber } from "./languages.js";
import type { Phrasebook } from "./phrasebook.js";

/** Where an answer is typed or ticked. */
export interface Field {
  control: HTMLElement;
  /** The control under a caption, which is its name. */
  captioned: (...caption: (Node | string)[]) => HTMLElement;
  /** What to type. */
  hint: () => (Node | string)[];
  /** Gives nothing if what is typed is not of the kind that is wanted. */
  read: () => Value | undefined;
  show: (value: Value) => void;
}

/** Its answers, if they are few enough to list. */
export function answersTo({ returns, variants }: Question): readonly Item[] {
  if (/^(set|list) of /.test(returns)) return [];
  return returns === "bool" ? [true, false] : variants;
}

export function fieldFor(question: Question, book: Phrasebook): Field {
  const [, kind, returns = ""] = /^(set|list) of (.*)/.exec(question.returns) ?? [];
  if (kind === undefined) return textField(question, book);
  return (kind === "set" ? setField : listField)({ ...question, returns }, book);
}

function textField(question: Question, book: Phrasebook): Field {
  const control = make("input", {
    type: "text",
    dir: "auto",
    autocomplete: "off",
    enterKeyHint: "done",
  });
  return {
    control,
    captioned: (...caption) => make("label", {}, ...caption, control),
    hint: () => [book.say(hintFor(question))],
    read: () => readTyped(control.value, question, book),
    show: (value) => Object.assign(control, { value: asTyped(value, question, book) }),
  };
}

/** A box to tick for each variant. */
function setField(item: Question, book: Phrasebook): Field {
  const boxes = item.variants.map((value) => make("input", { type: "checkbox", value }));
  const labels = boxes.map((box) =>
    make("label", { dir: "auto" }, box, book.tell(item, box.value)),
  );
  const control = make("div", { className: "chinwag-ticks" }, ...labels);
  return {
    control,
    captioned: (...caption) =>
      make("div", { role: "group", ariaLabel: book.ask(item).textContent }, ...caption, control),
    hint: () => [],
    read: () => boxes.filter((box) => box.checked).map((box) => box.value),
    show(value) {
      const ticked = new Set([value].flat());
      for (const box of boxes) box.checked = ticked.has(box.value);
    },
  };
}

/** An item on each line, since a text may hold commas. */
function listField(item: Question, book: Phrasebook): Field {
  const control = make("textarea", { dir: "auto", rows: 4 });
  const known = answersTo(item);
  const plain = (text: string) => text.trim().toLowerCase().replaceAll("_", " ");
  const readLine = (line: string) =>
    known.length === 0
      ? readTyped(line, item, book)
      : (known.find((it) => book.tell(item, it) === line.trim()) ??
        known.find((it) => [String(it), book.tell(item, it)].map(plain).includes(plain(line))));
  return {
    control,
    captioned: (...caption) => make("label", {}, ...caption, control),
    hint() {
      const each = known.length > 0 ? `(${book.tell(item, known)})` : book.say(hintFor(item));
      return [each, " ", book.say("typeList")];
    },
    read() {
      const lines = control.value.split("\n").filter((line) => line.trim());
      const items = lines.map(readLine);
      return items.every((it) => it !== undefined) ? items : undefined;
    },
    show(value) {
      const lines = [value].flat().map((it) => asTyped(it, item, book));
      control.value = lines.join("\n");
    },
  };
}

function hintFor({ returns }: Question): "typeWhole" | "typeNumber" | "typeText" {
  return returns === "int" ? "typeWhole" : returns === "float" ? "typeNumber" : "typeText";
}

function asTyped(value: Value, question: Question, book: Phrasebook): string {
  return typeof value === "number" ? book.spellNumber(value) : book.tell(question, value);
}

function readTyped(typed: string, { returns }: Question, book: Phrasebook): Item | undefined {
  const isNumber = returns === "int" || returns === "float";
  if (!isNumber && returns !== "any") return typed;
  const word = plainNumber(typed, book.language);
  const whole = /^(-?\d+)(\.0*)?$/.exec(word ?? "")?.[1];
  if (whole && BigInt.asIntN(64, BigInt(whole)) === BigInt(whole)) return BigInt(whole);
  if (returns !== "int" && word && Number.isFinite(Number(word))) return Number(word);
  if (isNumber) return undefined;
  const isTyped = (value: boolean) =>
    [String(value), book.word(value ? "yes" : "no").toLowerCase()].includes(
      typed.trim().toLowerCase(),
    );
  return [true, false].find(isTyped) ?? typed;
}
