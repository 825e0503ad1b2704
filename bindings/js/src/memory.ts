// Moves values in and out of the module. The offsets are those of the C structs on wasm32.

import type { Abi, Ptr } from "./abi.js";
import { ChinwagError, type ErrorKind } from "./error.js";
import type { Bytes, Data, Value } from "./events.js";

const [BOOL, INT, FLOAT, TEXT] = [1, 2, 3, 4];
const KINDS: Record<number, ErrorKind> = { 3: "fault", 4: "damaged", 5: "link", 6: "crashed" };
export const VALUE_SIZE = 32;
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
    this.out = this.#room(64);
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
    if (status === 0) return;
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
    const start = words[at >>> 2] ?? 0;
    return this.#decode(start, start + (words[(at + 4) >>> 2] ?? 0));
  }

  /** Writes a text to `out` in a Unicode normal form, and returns its length there. */
  normalize(at: Ptr, length: number, isComposed: number, out: Ptr, room: number): number {
    const into = new Uint8Array(this.#current, out, room);
    const text = this.#decode(at, at + length).normalize(isComposed ? "NFC" : "NFD");
    return encoder.encodeInto(text, into).written;
  }

  optionalText(at: Ptr): string | undefined {
    return this.word(at) === 0 ? undefined : this.text(at);
  }

  bytes(at: Ptr): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.#current, this.word(at), this.word(at + 4)).slice();
  }

  list<Item>(at: Ptr, itemSize: number, read: (at: Ptr) => Item): Item[] {
    const items: Item[] = [];
    const [first, count] = [this.word(at), this.word(at + 4)];
    while (items.length < count) items.push(read(first + items.length * itemSize));
    return items;
  }

  texts(at: Ptr): string[] {
    return this.list(at, 8, (item) => this.text(item));
  }

  value(at: Ptr): Value | undefined {
    switch (this.word(at)) {
      case BOOL:
        return this.flag(at + 4);
      case INT: {
        const whole = new DataView(this.#current).getBigInt64(at + 8, true);
        return Number.isSafeInteger(Number(whole)) ? Number(whole) : whole;
      }
      case FLOAT:
        return new DataView(this.#current).getFloat64(at + 16, true);
      case TEXT:
        return this.text(at + 24);
      default:
        return undefined;
    }
  }

  /** With no prototype, so that a key such as `constructor` means only what the script says. */
  data(at: Ptr): Data {
    const data: Record<string, Value | undefined> = Object.create(null);
    this.list(at, 8 + VALUE_SIZE, (pair) => {
      data[this.text(pair)] = this.value(pair + 8);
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
    const struct = new DataView(new ArrayBuffer(VALUE_SIZE));
    if (typeof value === "boolean") {
      struct.setUint8(0, BOOL);
      struct.setUint8(4, Number(value));
    } else if (typeof value === "string") {
      const [at, length] = this.putBytes(encoder.encode(value));
      struct.setUint8(0, TEXT);
      struct.setUint32(24, at, true);
      struct.setUint32(28, length, true);
    } else if (typeof value === "bigint" || Number.isSafeInteger(value)) {
      if (BigInt.asIntN(64, BigInt(value)) !== BigInt(value)) {
        throw new ChinwagError("refused", `${value} is too large for a whole number`);
      }
      struct.setUint8(0, INT);
      struct.setBigInt64(8, BigInt(value), true);
    } else if (typeof value === "number") {
      struct.setUint8(0, FLOAT);
      struct.setFloat64(16, value, true);
    } else {
      throw new TypeError("a value must be a boolean, number, bigint or string");
    }
    return this.putBytes(struct)[0];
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
