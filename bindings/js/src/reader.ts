// Copies an event out of the module, whole, so that nothing later can change it.

import { type Ptr, UTF16 } from "./abi.js";
import type { Call, Choice, Line, Markup, Menu, TalkEvent, Value } from "./events.js";
import { type Memory, NO_DATA, VALUE_SIZE } from "./memory.js";

const [LINE, MENU, COMMAND, QUERY, END] = [1, 2, 3, 4, 5];
const [HAS_DETAILS, IS_SPOKEN, IS_ENABLED] = [1, 2, 4];
const PLAIN = { data: NO_DATA, markup: Object.freeze<Markup[]>([]) };

/** The event that a call wrote to `out`. */
export function readEvent(memory: Memory, session: Ptr, talk: Ptr): TalkEvent | undefined {
  const kind = memory.word(memory.out);
  if (kind === LINE) return new Joined(memory, session, talk).line();
  if (kind === MENU) return new Joined(memory, session, talk).menu();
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

/** Reads what `chinwag_web_join` wrote, in its order. */
class Joined {
  readonly #memory: Memory;
  readonly #session: Ptr;
  readonly #talk: Ptr;
  readonly #whole: string;
  #offset = 0;
  #nextEnd: Ptr;
  #nextFlags: Ptr;

  constructor(memory: Memory, session: Ptr, talk: Ptr) {
    memory.check(memory.abi.chinwag_web_join(session, talk, memory.out));
    this.#memory = memory;
    this.#session = session;
    this.#talk = talk;
    this.#whole = memory.text(memory.out);
    this.#nextEnd = memory.word(memory.out + 8);
    this.#nextFlags = memory.word(memory.out + 12);
  }

  line(): Line {
    const flags = this.#flags();
    const { data, markup } = flags & HAS_DETAILS ? this.#extras() : PLAIN;
    const text = this.#text();
    const module = this.#text();
    const id = this.#text();
    const voice = this.#text();
    const speaker = flags & IS_SPOKEN ? this.#text() : undefined;
    const character = flags & IS_SPOKEN ? this.#text() : undefined;
    return { type: "line", speaker, character, text, markup, data, module, id, voice };
  }

  menu(): Menu {
    const choices: Choice[] = [];
    for (let index = 0, count = this.#flags(); index < count; index++) {
      const flags = this.#flags();
      const { data, markup } = flags & HAS_DETAILS ? this.#extras(index) : PLAIN;
      const text = this.#text();
      const module = this.#text();
      const id = this.#text();
      choices.push({ text, enabled: (flags & IS_ENABLED) !== 0, markup, data, module, id });
    }
    return { type: "menu", choices, data: this.#flags() ? this.#extras().data : NO_DATA };
  }

  #flags(): number {
    this.#nextFlags += 4;
    return this.#memory.word(this.#nextFlags - 4);
  }

  #text(): string {
    const start = this.#offset;
    this.#offset = this.#memory.word(this.#nextEnd);
    this.#nextEnd += 4;
    return this.#whole.slice(start, this.#offset);
  }

  /** The data and markup of the event, or of one of its choices. */
  #extras(choice?: number): typeof PLAIN {
    const [memory, session, talk] = [this.#memory, this.#session, this.#talk];
    const found =
      choice === undefined
        ? details(memory, session, talk)
        : memory.result(
            memory.abi.chinwag_choice_details(session, talk, choice, UTF16, memory.out),
          );
    const markup = memory.list(found + 32, 56, (at) => ({
      name: memory.text(at),
      start: memory.word(at + 8),
      end: memory.word(at + 12),
      value: memory.value(at + 16),
      attributes: memory.data(at + 48),
    }));
    return { data: memory.data(found + 24), markup };
  }
}
