import type { Ptr } from "./abi.js";
import { ChinwagError } from "./error.js";
import type { TalkEvent, Upcoming, Value } from "./events.js";
import { type Handlers, handlerOf } from "./handlers.js";
import * as c from "./layout.js";
import { type Memory, wholeNumber } from "./memory.js";
import { readCall, readEvent } from "./reader.js";
import { getVariable, setVariable } from "./variables.js";
import { type Asker, asking, call, enter, failure, type Handle, release } from "./wasm.js";

/** The runtime's own budget starts afresh at each command, so it cannot see such a loop. */
const MOST_COMMANDS_IN_A_ROW = 100_000;

/** One conversation. It stands for its name in a session, so it outlasts a load or a rollback. */
export class Talk {
  readonly name: string;
  readonly #session: Handle;
  readonly #handlers: Handlers;
  readonly #asker: Asker | undefined;
  /** What a query's handler threw. It must not unwind through the module. */
  #thrown: { error: unknown } | undefined;

  /** @internal */
  constructor(session: Handle, name: string, handlers: Handlers) {
    this.name = name;
    this.#session = session;
    this.#handlers = handlers;
    this.#asker = handlers.queries || handlers.onQuery ? this.#ask.bind(this) : undefined;
  }

  /** Plays on to the next event that has no handler. */
  next(): TalkEvent {
    for (let count = 0; count < MOST_COMMANDS_IN_A_ROW; count++) {
      const event = this.#advance();
      if (event.type !== "command") return event;
      const handler = handlerOf(this.#handlers.commands, event.name);
      if (!handler) return event;
      const { replacements } = this.#session;
      const result = handler(...event.args);
      if (!event.returns && replacements === this.#session.replacements) continue;
      // The handler may itself have answered, stopped the talk or loaded a save.
      const waiting = this.waiting;
      if (waiting?.type === "command" && waiting.name === event.name) this.answer(result as Value);
      else if (waiting) return waiting;
    }
    const cause = `the script sent ${MOST_COMMANDS_IN_A_ROW} commands and nothing else`;
    throw new ChinwagError("refused", cause);
  }

  /** Picks a choice of the waiting menu, counted from 0 with the disabled ones included. */
  choose(index: number): void {
    const picked = wholeNumber(index, "a choice's index");
    this.#call((memory, session, talk) => {
      memory.check(memory.abi.chinwag_choose(session, talk, picked));
    });
  }

  /** Answers the waiting query or command. */
  answer(value: Value): void {
    this.#call((memory, session, talk) => {
      memory.check(memory.abi.chinwag_answer(session, talk, memory.putValue(value)));
    });
  }

  /** The player walks away. The events that follow are those of `on end`, then the end. */
  stop(): void {
    this.#call((memory, session, talk) => memory.check(memory.abi.chinwag_stop(session, talk)));
  }

  /** The event to show again after a load, reload, rollback or change of language, if any. */
  get waiting(): TalkEvent | undefined {
    return this.#call((memory, session, talk) => {
      memory.check(memory.abi.chinwag_waiting(session, talk, memory.out));
      return readEvent(memory, session, talk);
    });
  }

  /** The lines that may come soon, nearest first. It changes nothing, and asks the game nothing. */
  upcoming(linesAhead: number): Upcoming[] {
    const depth = wholeNumber(linesAhead, "the number of lines");
    return this.#call((memory, session, talk) => {
      const lines = memory.result(memory.abi.chinwag_upcoming(session, talk, depth, memory.out));
      return memory.list(lines, c.UpcomingLine.size, (at) => ({
        voice: memory.text(at + c.UpcomingLine.voice),
        character: memory.optionalText(at + c.UpcomingLine.character),
        text: memory.text(at + c.UpcomingLine.text),
        distance: memory.word(at + c.UpcomingLine.distance),
      }));
    });
  }

  /** A variable as this talk sees it, which includes those that are `per talk`. */
  get(variable: string): Value {
    return getVariable(this.#session, variable, [this.name]);
  }

  set(variable: string, value: Value): void {
    setVariable(this.#session, variable, [this.name], value);
  }

  #call<Result>(work: (memory: Memory, session: Ptr, talk: Ptr) => Result): Result {
    return call((memory) => work(memory, this.#session.pointer, memory.putName(this.name)));
  }

  #advance(): TalkEvent {
    const memory = enter();
    const mark = memory.mark;
    // A handler may play another session, whose queries are its own.
    const outer = asking.asker;
    let event: TalkEvent | undefined;
    try {
      const session = this.#session.pointer;
      const talk = memory.putName(this.name);
      asking.asker = this.#asker;
      const callback = this.#asker ? asking.callback : 0;
      memory.check(memory.abi.chinwag_next_with(session, talk, callback, 0, memory.out));
      event = readEvent(memory, session, talk);
    } catch (error) {
      throw failure(error);
    } finally {
      asking.asker = outer;
      release(mark);
    }
    const thrown = this.#thrown;
    this.#thrown = undefined;
    if (thrown) throw thrown.error;
    return event as TalkEvent;
  }

  #ask(memory: Memory, at: Ptr, reply: Ptr): void {
    try {
      const query = readCall(memory, at);
      const handler = handlerOf(this.#handlers.queries, query.name);
      const answer = handler ? handler(...query.args) : this.#handlers.onQuery?.(query);
      if (answer === undefined) return;
      call((_, abi) => memory.check(abi.chinwag_reply(reply, memory.putValue(answer))));
    } catch (error) {
      this.#thrown = { error };
    }
  }
}
