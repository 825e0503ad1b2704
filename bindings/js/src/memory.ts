// Moves values in and out of the module.

import type { Abi, Ptr } from "./abi.js";
import { ChinwagError, type ErrorKind } from "./error.js";
import type { Bytes, Data, Item, Value } from "./events.js";
import * as c from "./layout.js";

const KINDS: Record<number, ErrorKind> = {
  [c.FAULT]: "fault",
  [c.DAMAGED]: "damaged",
  [c.LINK]: "link",
  [c.PANIC]: "crashed",
};
export const NO_DATA: Data = Object.freeze(Object.create(null));

const encoder = new TextEncoder();

/** Makes a function that reads UTF-8 from a buffer. Each platform has its own quickest way. */
export type Decoding = (buffer: ArrayBuffer) => (start: number, end: number) => string;

export class Memory {
  readonly abi: Abi;
  /** Where a call writes what it returns. Read it before the next call. */
  readonly out: Ptr;
  /** What the calls in progress have allocated, innermost last. */
  readonly #owned: Ptr[] = [];
  readonly #emptyName: Ptr;
  readonly #decoding: Decoding;
  #decode: ReturnType<Decoding>;
  #buffer: ArrayBuffer;
  #words: Uint32Array;

  constructor(abi: Abi, decoding: Decoding) {
    this.abi = abi;
    this.#buffer = abi.memory.buffer;
    this.#words = new Uint32Array(this.#buffer);
    this.#decoding = decoding;
    this.#decode = decoding(this.#buffer);
    this.out = this.#room(Math.max(c.Event.size, c.Value.size));
    this.#emptyName = this.#room(1);
  }

  /** Marks the start of a call, for `release`. */
  get mark(): number {
    return this.#owned.length;
  }

  /** Frees the arguments and results since a mark. */
  release(mark: number): void {
    while (this.#owned.length > mark) this.abi.chinwag_free(this.#owned.pop() ?? 0);
  }

  check(status: number): void {
    if (status === c.OK) return;
    const start = this.abi.chinwag_error();
    const rest = new Uint8Array(this.#current, start);
    const message = this.#decode(start, start + rest.indexOf(0));
    throw new ChinwagError(KINDS[status] ?? "refused", message);
  }

  /** The handle that a call wrote to `out`. */
  handle(status: number): Ptr {
    this.check(status);
    return this.word(this.out);
  }

  /** The result that a call wrote to `out`. It lasts until `release`. */
  result(status: number): Ptr {
    const result = this.handle(status);
    this.#owned.push(result);
    return result;
  }

  /** Good until the next call: when the memory grows, every older view of it becomes empty. */
  get words(): Uint32Array {
    return this.#words.length === 0 ? this.#renewed() : this.#words;
  }

  word(at: Ptr): number {
    return this.words[at >>> 2] ?? 0;
  }

  flag(at: Ptr): boolean {
    return (this.word(at) & 0xff) !== 0;
  }

  text(at: Ptr): string {
    const { words } = this;
    const start = words[(at + c.Text.ptr) >>> 2] ?? 0;
    return this.#decode(start, start + (words[(at + c.Text.len) >>> 2] ?? 0));
  }

  /** Writes a text to `out` in a Unicode normal form, and returns its length there. */
  normalize(at: Ptr, length: number, isComposed: number, out: Ptr, room: number): number {
    const into = new Uint8Array(this.#current, out, room);
    const text = this.#decode(at, at + length).normalize(isComposed ? "NFC" : "NFD");
    return encoder.encodeInto(text, into).written;
  }

  optionalText(at: Ptr): string | undefined {
    return this.word(at + c.Text.ptr) === 0 ? undefined : this.text(at);
  }

  bytes(at: Ptr): Uint8Array<ArrayBuffer> {
    return new Uint8Array(
      this.#current,
      this.word(at + c.Bytes.ptr),
      this.word(at + c.Bytes.len),
    ).slice();
  }

  /** Every list is a pointer and then a count, as a list of texts is. */
  list<Entry>(at: Ptr, itemSize: number, read: (at: Ptr) => Entry): Entry[] {
    const items: Entry[] = [];
    const [first, count] = [this.word(at + c.Texts.items), this.word(at + c.Texts.count)];
    while (items.length < count) items.push(read(first + items.length * itemSize));
    return items;
  }

  texts(at: Ptr): string[] {
    return this.list(at, c.Text.size, (item) => this.text(item));
  }

  value(at: Ptr): Value | undefined {
    if (this.word(at + c.Value.type) !== c.LIST) return this.item(at);
    // As `chinwag_items` and `chinwag_count` read it.
    const first = this.word(at + c.Value.text + c.Text.ptr);
    const length = this.word(at + c.Value.integer);
    return Array.from({ length }, (_, index) => this.item(first + index * c.Value.size) as Item);
  }

  item(at: Ptr): Item | undefined {
    switch (this.word(at + c.Value.type)) {
      case c.BOOL:
        return this.flag(at + c.Value.boolean);
      case c.INT: {
        const whole = new DataView(this.#current).getBigInt64(at + c.Value.integer, true);
        return Number.isSafeInteger(Number(whole)) ? Number(whole) : whole;
      }
      case c.FLOAT:
        return new DataView(this.#current).getFloat64(at + c.Value.real, true);
      case c.TEXT:
        return this.text(at + c.Value.text);
      default:
        return undefined;
    }
  }

  /** With no prototype, so that a key such as `constructor` means only what the script says. */
  data(at: Ptr): Data {
    const data: Record<string, Value | undefined> = Object.create(null);
    this.list(at, c.Pair.size, (pair) => {
      data[this.text(pair + c.Pair.name)] = this.value(pair + c.Pair.value);
    });
    return data;
  }

  putName(name: string): Ptr {
    if (name === "") return this.#emptyName;
    if (typeof name !== "string" || name.includes("\0")) {
      throw new TypeError("a name must be a string with no NUL in it");
    }
    return this.putBytes(encoder.encode(`${name}\0`))[0];
  }

  putOptionalName(name: string | undefined): Ptr {
    return name === undefined ? 0 : this.putName(name);
  }

  /** Returns their address and length. */
  putBytes(given: Bytes): [Ptr, number] {
    if (!ArrayBuffer.isView(given) && !(given instanceof ArrayBuffer)) {
      throw new TypeError("a file or save must be a Uint8Array or an ArrayBuffer");
    }
    const bytes = ArrayBuffer.isView(given)
      ? new Uint8Array(given.buffer, given.byteOffset, given.byteLength)
      : new Uint8Array(given);
    const at = this.#room(bytes.length);
    new Uint8Array(this.#current).set(bytes, at);
    return [at, bytes.length];
  }

  putWords(words: readonly number[]): Ptr {
    return this.putBytes(new Uint32Array(words))[0];
  }

  putValue(value: Value): Ptr {
    const struct = new DataView(new ArrayBuffer(c.Value.size));
    if (Array.isArray(value)) {
      const items = new DataView(new ArrayBuffer(value.length * c.Value.size));
      for (const [index, item] of value.entries()) {
        if (this.#putItem(item, items, index * c.Value.size)) continue;
        throw new TypeError(
          `the item at index ${index} must be a boolean, number, bigint or string`,
        );
      }
      struct.setUint8(c.Value.type, c.LIST);
      struct.setUint32(c.Value.text + c.Text.ptr, this.putBytes(items)[0], true);
      struct.setUint32(c.Value.integer, value.length, true);
    } else if (!this.#putItem(value, struct, 0)) {
      throw new TypeError("a value must be a boolean, number, bigint or string, or an array");
    }
    return this.putBytes(struct)[0];
  }

  /** Says whether it is one. */
  #putItem(item: unknown, into: DataView, at: number): boolean {
    if (typeof item === "boolean") {
      into.setUint8(at + c.Value.type, c.BOOL);
      into.setUint8(at + c.Value.boolean, Number(item));
    } else if (typeof item === "string") {
      const [start, length] = this.putBytes(encoder.encode(item));
      into.setUint8(at + c.Value.type, c.TEXT);
      into.setUint32(at + c.Value.text + c.Text.ptr, start, true);
      into.setUint32(at + c.Value.text + c.Text.len, length, true);
    } else if (
      typeof item === "bigint" ||
      (typeof item === "number" && Number.isSafeInteger(item))
    ) {
      if (BigInt.asIntN(64, BigInt(item)) !== BigInt(item)) {
        throw new ChinwagError("refused", `${item} is too large for a whole number`);
      }
      into.setUint8(at + c.Value.type, c.INT);
      into.setBigInt64(at + c.Value.integer, BigInt(item), true);
    } else if (typeof item === "number") {
      into.setUint8(at + c.Value.type, c.FLOAT);
      into.setFloat64(at + c.Value.real, item, true);
    } else {
      return false;
    }
    return true;
  }

  #room(size: number): Ptr {
    const result = this.abi.chinwag_alloc(size);
    this.#owned.push(result);
    return this.word(result);
  }

  get #current(): ArrayBuffer {
    if (this.#words.length === 0) this.#renewed();
    return this.#buffer;
  }

  #renewed(): Uint32Array {
    this.#buffer = this.abi.memory.buffer;
    this.#words = new Uint32Array(this.#buffer);
    this.#decode = this.#decoding(this.#buffer);
    return this.#words;
  }
}

/** WebAssembly would turn anything at all into some number. */
export function wholeNumber(number: number, what: string): number {
  if (typeof number === "number" && number >>> 0 === number) return number;
  throw new TypeError(`${what} must be a whole number from 0 to 4294967295`);
}
