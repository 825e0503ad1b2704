import { start, type WasmSource } from "./wasm.js";

export * from "./error.js";
export type * from "./events.js";
export type { Handlers } from "./handlers.js";
export { type Cast, Session, type SessionOptions } from "./session.js";
export { type Issue, Language, type Mod, Story } from "./story.js";
export type { Talk } from "./talk.js";
export type { WasmSource };

/** Loads the WebAssembly, by default from beside this file. Await it once, before anything else. */
export function init(source?: WasmSource): Promise<void> {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  return start(
    () => source ?? new URL("./chinwag.wasm", import.meta.url),
    (buffer) => (from, to) => decoder.decode(new Uint8Array(buffer, from, to - from)),
  );
}
