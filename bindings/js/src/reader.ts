// Copies an event out of the module, whole, so that nothing later can change it.

import type { Ptr } from "./abi.js";
import type { Call, Choice, Line, Markup, Menu, TalkEvent, Value } from "./events.js";
import * as c from "./layout.js";
import { type Memory, NO_DATA } from "./memory.js";

const [HAS_DETAILS, IS_SPOKEN, IS_ENABLED, CONTINUES] = [1, 2, 4, 8];
const NO_MARKUP = Object.freeze<Markup[]>([]);

type Extras = Pick<Line, "data" | "markup">;

/** The event that a call wrote to `out`. */
export function readEvent(memory: Memory, session: Ptr, talk: Ptr): TalkEvent | undefined {
  const kind = memory.word(memory.out + c.Event.kind);
  if (kind === c.LINE) return readLine(memory, session, talk);
  if (kind === c.MENU) return readMenu(memory, session, talk);
  if (kind === c.END)
    return { type: "end", outcome: memory.optionalText(memory.out + c.Event.text) };
  if (kind !== c.COMMAND && kind !== c.QUERY) return undefined;
  const call = readCall(memory, memory.word(memory.out + c.Event.call));
  const variants = call.returns
    ? memory.texts(details(memory, session, talk) + c.Details.variants)
    : [];
  return { type: kind === c.COMMAND ? "command" : "query", ...call, variants };
}

export function readCall(memory: Memory, at: Ptr): Omit<Call, "type" | "variants"> {
  return {
    name: memory.text(at + c.Call.name),
    returns: memory.optionalText(at + c.Call.returns),
    args: memory.list(at + c.Call.args, c.Value.size, (arg) => memory.value(arg) as Value),
    standIn: memory.value(at + c.Call.stand_in),
  };
}

function details(memory: Memory, session: Ptr, talk: Ptr): Ptr {
  return memory.result(memory.abi.chinwag_details(session, talk, c.UTF16, memory.out));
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
    continues: (flags & CONTINUES) !== 0,
  };
  if (flags & HAS_DETAILS) Object.assign(line, extras(memory, details(memory, session, talk)));
  return line;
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
      item: undefined,
      markup: NO_MARKUP,
      data: NO_DATA,
      module: whole.slice(words[at + 1], words[at + 2]),
      id: whole.slice(words[at + 2], words[at + 3]),
    };
    choices.push(choice);
    if (flags & HAS_DETAILS) {
      const status = memory.abi.chinwag_choice_details(session, talk, index, c.UTF16, out);
      const found = memory.result(status);
      Object.assign(choice, extras(memory, found), { item: memory.item(found + c.Details.item) });
      // That may have grown the memory.
      words = memory.words;
    }
  }
  const hasData = words[firstFlags + 1 + count];
  const data = hasData ? extras(memory, details(memory, session, talk)).data : NO_DATA;
  return { type: "menu", choices, data };
}

/** The data and markup among the details of an event or choice. */
function extras(memory: Memory, found: Ptr): Extras {
  const markup = memory.list(found + c.Details.markup, c.Markup.size, (at) => ({
    name: memory.text(at + c.Markup.name),
    start: memory.word(at + c.Markup.start),
    end: memory.word(at + c.Markup.end),
    value: memory.item(at + c.Markup.value),
    attributes: memory.data(at + c.Markup.attributes),
  }));
  return { data: memory.data(found + c.Details.data), markup };
}
