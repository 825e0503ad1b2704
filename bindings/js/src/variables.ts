// A variable's value, for a session or for one of its talks.

import type { Ptr } from "./abi.js";
import type { Change, Value } from "./events.js";
import * as c from "./layout.js";
import type { Memory } from "./memory.js";
import { call, type Handle } from "./wasm.js";

export type Scope = [
  talk: string | undefined,
  npc?: string | undefined,
  player?: string | undefined,
];

export function putScope(memory: Memory, [talk, npc, player]: Scope): Ptr {
  return memory.putWords([talk, npc, player].map((name) => memory.putOptionalName(name)));
}

export function getVariable(session: Handle, name: string, scope: Scope): Value {
  return call((memory, abi) => {
    const whose = putScope(memory, scope);
    memory.check(abi.chinwag_get(session.pointer, memory.putName(name), whose, memory.out));
    return memory.value(memory.out) as Value;
  });
}

export function setVariable(session: Handle, name: string, scope: Scope, value: Value): void {
  call((memory, abi) => {
    const [whose, given] = [putScope(memory, scope), memory.putValue(value)];
    memory.check(abi.chinwag_set(session.pointer, memory.putName(name), whose, given));
  });
}

export function getChanges(session: Handle): Change[] {
  return call((memory, abi) => {
    const changes = memory.result(abi.chinwag_changes(session.pointer, memory.out));
    return memory.list(changes + c.Changes.items, c.Change.size, (at) => ({
      name: memory.text(at + c.Change.name),
      whose: memory.optionalText(at + c.Change.whose),
      value: memory.value(at + c.Change.value),
    }));
  });
}
