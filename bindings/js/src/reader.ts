// Copies an event out of the module, whole, so that nothing later can change it.

import { type Ptr, UTF16 } from "./abi.js";
import type { Call, Choice, Line, Markup, Menu, TalkEvent, Value } from "./events.js";
import { type Memory, NO_DATA, VALUE_SIZE } from "./memory.js";

const [LINE, MENU, COMMAND, QUERY, END] = [1, 2, 3, 4, 5];
const [HAS_DETAILS, IS_SPOKEN, IS_ENABLED] = [1, 2, 4];
const NO_MARKUP = Object.freeze<Markup[]>([]);

type Extras = Pick<Line, "data" | "markup">;

/** The event that a call wrote to `out`. */
export function readEvent(memory: Memory, session: Ptr, talk: Ptr): TalkEvent | undefined {
  const kind = memory.word(memory.out);
  if (kind === LINE) return readLine(memory, session, talk);
  if (kind === MENU) return readMenu(memory, session, talk);
  if (kind === END) return { type: "end", outcome: memory.optionalText(memory.out + 4) };
  if (kind !== COMMAND && kind !== QUERY) return undefined;
  const call = readCall(memory, memory.word(memory.out + 36));
  const variants = call.returns ? memory.texts(details(memory, session, talk) + 40) : [];
  return { type: kind === COMMAND ? "command" : "query", ...call, variants };
}

export function readCall(memory: Memory, at: Ptr): Omit<Call, "type" | "variants"> {
  return {
    name: memory.text(at),
    returns: memory.optionalText(at + 8),
    args: memory.list(at + 16, VALUE_SIZE, (arg) => memory.value(arg) as Value),
    standIn: memory.value(at + 24),
  };
}

function details(memory: Memory, session: Ptr, talk: Ptr): Ptr {
  return memory.result(memory.abi.chinwag_details(session, talk, UTF16, memory.out));
}

// These readers index one view of the memory. Each call to `word` would be inlined, and the
// engine would spend longer compiling them than a game spends playing.

/** Has `chinwag_web_join` write to `out`, and returns its text. */
function join(memory: Memory, session: Ptr, talk: Ptr): string {
  memory.check(memory.abi.chinwag_web_join(session, talk, memory.out));
  return memory.text(memory.out);
}

function readLine(memory: Memory, session: Ptr, talk: Ptr): Line {
  const whole = join(memory, session, talk);
  const { words, out } = memory;
  const at = (words[(out + 8) >>> 2] ?? 0) >>> 2;
  const flags = words[(words[(out + 12) >>> 2] ?? 0) >>> 2] ?? 0;
  const line: Line = {
    type: "line",
    speaker: flags & IS_SPOKEN ? whole.slice(words[at + 4], words[at + 5]) : undefined,
    character: flags & IS_SPOKEN ? whole.slice(words[at + 5]) : undefined,
    text: whole.slice(0, words[at + 1]),
    markup: NO_MARKUP,
    data: NO_DATA,
    module: whole.slice(words[at + 1], words[at + 2]),
    id: whole.slice(words[at + 2], words[at + 3]),
    voice: whole.slice(words[at + 3], words[at + 4]),
  };
  return flags & HAS_DETAILS ? Object.assign(line, extras(memory, session, talk)) : line;
}

function readMenu(memory: Memory, session: Ptr, talk: Ptr): Menu {
  const whole = join(memory, session, talk);
  let { words, out } = memory;
  const firstEnd = (words[(out + 8) >>> 2] ?? 0) >>> 2;
  const firstFlags = (words[(out + 12) >>> 2] ?? 0) >>> 2;
  const count = words[firstFlags] ?? 0;
  const choices: Choice[] = [];
  for (let index = 0, at = firstEnd; index < count; index++, at += 3) {
    const flags = words[firstFlags + 1 + index] ?? 0;
    const choice: Choice = {
      text: whole.slice(words[at], words[at + 1]),
      enabled: (flags & IS_ENABLED) !== 0,
      markup: NO_MARKUP,
      data: NO_DATA,
      module: whole.slice(words[at + 1], words[at + 2]),
      id: whole.slice(words[at + 2], words[at + 3]),
    };
    choices.push(choice);
    if (flags & HAS_DETAILS) {
      Object.assign(choice, extras(memory, session, talk, index));
      // That may have grown the memory.
      words = memory.words;
    }
  }
  const data = words[firstFlags + 1 + count] ? extras(memory, session, talk).data : NO_DATA;
  return { type: "menu", choices, data };
}

/** The data and markup of the event, or of one of its choices. */
function extras(memory: Memory, session: Ptr, talk: Ptr, choice?: number): Extras {
  const found =
    choice === undefined
      ? details(memory, session, talk)
      : memory.result(memory.abi.chinwag_choice_details(session, talk, choice, UTF16, memory.out));
  const markup = memory.list(found + 32, 56, (at) => ({
    name: memory.text(at),
    start: memory.word(at + 8),
    end: memory.word(at + 12),
    value: memory.value(at + 16),
    attributes: memory.data(at + 48),
  }));
  return { data: memory.data(found + 24), markup };
}
