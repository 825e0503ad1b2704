// The controls with which a question is answered, in the story or afterwards.

import type { Value } from "../index.js";
import type { Question } from "./answers.js";
import { make } from "./dom.js";
import { plainNumber } from "./languages.js";
import type { Phrasebook } from "./phrasebook.js";

/** Its answers, if they are few enough to list. */
export function answersTo({ returns, variants }: Question): readonly Value[] {
  return returns === "bool" ? [true, false] : variants;
}

export function hintFor({ returns }: Question): "typeWhole" | "typeNumber" | "typeText" {
  return returns === "int" ? "typeWhole" : returns === "float" ? "typeNumber" : "typeText";
}

export function textField(): HTMLInputElement {
  return make("input", { type: "text", dir: "auto", autocomplete: "off", enterKeyHint: "done" });
}

/** Gives nothing if what is typed is not of the kind that is wanted. */
export function readTyped(
  typed: string,
  { returns }: Question,
  book: Phrasebook,
): Value | undefined {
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
