// The entry point for Node, whose `fetch` cannot read a file, and whose `Buffer` decodes faster.

import { readFile } from "node:fs/promises";
import { start, type WasmSource } from "./wasm.js";

export * from "./index.js";

/** Loads the WebAssembly, by default from beside this file. Await it once, before anything else. */
export function init(source?: WasmSource): Promise<void> {
  return start(
    () => source ?? readFile(new URL("./chinwag.wasm", import.meta.url)),
    (buffer) => {
      const bytes = Buffer.from(buffer);
      return (from, to) => bytes.toString(undefined, from, to);
    },
  );
}
