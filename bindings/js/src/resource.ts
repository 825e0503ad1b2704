/// <reference lib="esnext.disposable" preserve="true" />

import type { Ptr } from "./abi.js";
import type { Handle } from "./wasm.js";

/** Something whose memory is freed by `dispose`, by `using`, or in time by the garbage collector. */
export abstract class Resource {
  /** @internal */
  readonly handle: Handle;

  /** @internal */
  constructor(handle: Handle) {
    this.handle = handle;
  }

  /** Frees it now. Doing so twice is harmless; any other use afterwards throws. */
  dispose(): void {
    this.handle.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}

/** @internal The module would take any address for the kind of object that it expects. */
export function pointerOf(given: unknown, kind: { prototype: Resource }, name: string): Ptr {
  if (given instanceof Resource && Object.prototype.isPrototypeOf.call(kind.prototype, given)) {
    return given.handle.pointer;
  }
  throw new TypeError(`expected a ${name}`);
}
