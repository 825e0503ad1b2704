// The one instance of the module, and the objects that live in it.

import type { Abi, Ptr } from "./abi.js";
import { ChinwagError } from "./error.js";
import type { Bytes } from "./events.js";
import { type Decoding, Memory } from "./memory.js";

/** `chinwag.wasm`: its address, its bytes, or the module compiled from them. */
export type WasmSource = string | URL | Bytes | WebAssembly.Module;

type Find = () => WasmSource | Promise<WasmSource>;

/** Answers a query through `chinwag_reply`, or leaves it. It must not throw. */
export type Asker = (memory: Memory, query: Ptr, reply: Ptr) => void;

/** `callback` is for `chinwag_next_with`, and passes each query to `asker`. */
export const asking: { callback: Ptr; asker: Asker | undefined } = {
  callback: 0,
  asker: undefined,
};

let memory: Memory | undefined;
let crash: ChinwagError | undefined;
let starting: Promise<void> | undefined;

/** Starts the module from what `find` gives, unless it has been started. */
export function start(find: Find, decoding: Decoding): Promise<void> {
  starting ??= instantiate(find, decoding).catch((error: unknown) => {
    starting = undefined;
    throw error;
  });
  return starting;
}

async function instantiate(find: Find, decoding: Decoding): Promise<void> {
  let source = await find();
  if (typeof source === "string" || source instanceof URL) {
    const response = await fetch(source);
    if (!response.ok) throw new Error(`cannot fetch ${source}: status ${response.status}`);
    source = await response.arrayBuffer();
  }
  const module = source instanceof WebAssembly.Module ? source : await WebAssembly.compile(source);
  const ask = (query: Ptr, reply: Ptr) => asking.asker?.(started, query, reply);
  const normalize: Memory["normalize"] = (...given) => started.normalize(...given);
  const { exports } = await WebAssembly.instantiate(module, { chinwag: { ask, normalize } });
  const started: Memory = new Memory(exports as unknown as Abi, decoding);
  started.abi.chinwag_web_start();
  asking.callback = started.abi.chinwag_web_ask();
  memory = started;
}

/** The module, for a call that ends with `release`, and passes what it catches to `failure`. */
export function enter(): Memory {
  if (memory) return memory;
  throw crash ?? new ChinwagError("refused", "Chinwag is not ready; `await init()` first");
}

/** A trap skips the module's own cleaning up, so nothing in it can be trusted afterwards. */
export function failure(error: unknown): unknown {
  if (!(error instanceof WebAssembly.RuntimeError)) return error;
  memory = undefined;
  crash = new ChinwagError("crashed", "Chinwag ran out of memory, or has a bug", { cause: error });
  return crash;
}

export function release(mark: number): void {
  memory?.release(mark);
}

/** Runs `work`, and then frees the arguments and results that it made. */
export function call<Result>(work: (memory: Memory, abi: Abi) => Result): Result {
  const entered = enter();
  const mark = entered.mark;
  try {
    return work(entered, entered.abi);
  } catch (error) {
    throw failure(error);
  } finally {
    release(mark);
  }
}

type Free = (memory: Memory, pointer: Ptr) => void;

const forgotten = new FinalizationRegistry<[Free, Ptr]>(([free, pointer]) => {
  if (memory) free(memory, pointer);
});

/** Owns an object in the module, until it is disposed or collected. */
export class Handle {
  /** How often a load, reload or rollback has replaced what it points to. */
  replacements = 0;
  #pointer: Ptr;
  readonly #noun: string;
  readonly #free: Free;

  constructor(pointer: Ptr, noun: string, free: Free) {
    this.#pointer = pointer;
    this.#noun = noun;
    this.#free = free;
    forgotten.register(this, [free, pointer], this);
  }

  get pointer(): Ptr {
    if (this.#pointer !== 0) return this.#pointer;
    throw new ChinwagError("refused", `this ${this.#noun} has been disposed`);
  }

  dispose(): void {
    if (this.#pointer !== 0 && memory) call((entered) => this.#free(entered, this.#pointer));
    this.#pointer = 0;
    forgotten.unregister(this);
  }
}
