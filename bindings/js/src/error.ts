/**
 * - `refused`: a call out of turn, an unknown name or a wrong type. Nothing has changed.
 * - `fault`: the script went wrong. That talk is over, and the session stays usable.
 * - `damaged`: the bytes are not a whole compiled file or save.
 * - `link`: the game's modules do not fit together.
 * - `crashed`: the WebAssembly stopped, as it does when out of memory, and cannot be used again.
 */
export type ErrorKind = "refused" | "fault" | "damaged" | "link" | "crashed";

export class ChinwagError extends Error {
  override readonly name = "ChinwagError";
  readonly kind: ErrorKind;

  constructor(kind: ErrorKind, message: string, options?: ErrorOptions) {
    super(message, options);
    this.kind = kind;
  }
}
