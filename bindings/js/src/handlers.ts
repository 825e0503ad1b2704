import type { Call, Value } from "./events.js";

/** Declared as a method, so that a handler may give its arguments their own types. */
type Handler<Result> = { run(...args: Value[]): Result }["run"];

/** The game's side of queries and commands. Whatever has no handler arrives as an event. */
export interface Handlers {
  /** By name. One that returns `undefined` leaves its query to arrive as an event. */
  queries?: Readonly<Record<string, Handler<Value | undefined>>>;
  /** For any query that is not in `queries`. */
  onQuery?: (query: Omit<Call, "type" | "variants">) => Value | undefined;
  /** By name. If the command returns something, so must its handler. */
  commands?: Readonly<Record<string, Handler<unknown>>>;
}

/** @internal A script's `toString` must not find the one that every object has. */
export function handlerOf<Found>(
  handlers: Readonly<Record<string, Found>> | undefined,
  name: string,
): Found | undefined {
  return handlers && Object.hasOwn(handlers, name) ? handlers[name] : undefined;
}
