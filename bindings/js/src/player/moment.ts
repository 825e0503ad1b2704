// A playthrough at one instant, as a string. Many of them are stored as their differences.

import type { Item, Value } from "../index.js";

type PlainItem = Exclude<Item, bigint> | { big: string };
/** A value as JSON can hold it. */
export type Plain = PlainItem | PlainItem[];

const toPlainItem = (item: Item): PlainItem =>
  typeof item === "bigint" ? { big: String(item) } : item;
const fromPlainItem = (item: PlainItem): Item =>
  typeof item === "object" ? BigInt(item.big) : item;

export const toPlain = (value: Value): Plain =>
  typeof value === "object" ? value.map(toPlainItem) : toPlainItem(value);
export const fromPlain = (value: Plain): Value =>
  Array.isArray(value) ? value.map(fromPlainItem) : fromPlainItem(value);

/** What the script has set each extern to. */
export type Externs = Map<string, Plain>;

/** Bytes become letters from here on, which JSON need not escape. */
const FIRST_LETTER = 0x100;

export function toMoment(save: Uint8Array, externs: Externs): string {
  const letters = new TextDecoder("utf-16le").decode(
    Uint16Array.from(save).map((byte) => byte + FIRST_LETTER),
  );
  return `${JSON.stringify([...externs])}\n${letters}`;
}

export function fromMoment(moment: string): [save: Uint8Array, externs: Externs] {
  const start = moment.indexOf("\n") + 1;
  const save = new Uint8Array(moment.length - start);
  for (let at = 0; at < save.length; at++) save[at] = moment.charCodeAt(start + at) - FIRST_LETTER;
  return [save, new Map(JSON.parse(moment.slice(0, start)))];
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const letters = atob(text);
  return new Uint8Array(letters.length).map((_, at) => letters.charCodeAt(at));
}

/** New letters, and stretches of the earlier moment. */
export type Difference = (string | [start: number, end: number])[];

const BLOCK = 24;

export function difference(earlier: string, later: string): Difference {
  const blocks = new Map<string, number>();
  for (let at = earlier.length - BLOCK; at >= 0; at -= BLOCK) {
    blocks.set(earlier.slice(at, at + BLOCK), at);
  }
  const pieces: Difference = [];
  let done = 0;
  for (let at = 0; at < later.length; at++) {
    let start = blocks.get(later.slice(at, at + BLOCK));
    if (start === undefined) continue;
    while (at > done && later[at - 1] === earlier[start - 1]) [at, start] = [at - 1, start - 1];
    let length = BLOCK;
    while (at + length < later.length && later[at + length] === earlier[start + length]) length++;
    pieces.push(later.slice(done, at), [start, start + length]);
    done = at + length;
    at = done - 1;
  }
  return [...pieces, later.slice(done)].filter((piece) => piece !== "");
}

export function apply(earlier: string, pieces: Difference): string {
  return pieces.map((it) => (typeof it === "string" ? it : earlier.slice(...it))).join("");
}
