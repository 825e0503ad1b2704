import type { Abi, Ptr } from "./abi.js";
import type { Bytes, Change, Data, Value } from "./events.js";
import type { Handlers } from "./handlers.js";
import { type Memory, wholeNumber } from "./memory.js";
import { pointerOf, Resource } from "./resource.js";
import { type Language, putLanguages, Story } from "./story.js";
import { Talk } from "./talk.js";
import { getChanges, getVariable, putScope, setVariable } from "./variables.js";
import { call, Handle } from "./wasm.js";

export interface SessionOptions extends Handlers {
  /** The same seed and choices give the same play on every platform. The default is random. */
  seed?: number | bigint;
}

/** Who is talking, which also says whose `per npc` and `per player` variables are meant. */
export interface Cast {
  npc?: string;
  player?: string;
}

const free = (memory: Memory, session: Ptr) =>
  memory.check(memory.abi.chinwag_session_free(session));

/** One playthrough of a story, with its open talks. */
export class Session extends Resource {
  readonly #handlers: Handlers;

  constructor(story: Story, options?: SessionOptions);
  /** @internal */
  constructor(original: Session, handlers: Handlers);
  constructor(source: Story | Session, options: SessionOptions = {}) {
    const seed = BigInt(options.seed ?? Math.floor(Math.random() * Number.MAX_SAFE_INTEGER));
    const pointer = call((memory, abi) =>
      memory.handle(
        source instanceof Session
          ? abi.chinwag_snapshot(source.handle.pointer, memory.out)
          : abi.chinwag_session_new(pointerOf(source, Story, "Story"), seed, memory.out),
      ),
    );
    super(new Handle(pointer, "session", free));
    this.#handlers = { ...options };
  }

  /** A new handle to the story that is being played, in its present language. */
  get story(): Story {
    return this.#call((memory, abi, self) =>
      Story.adopt(memory, abi.chinwag_session_story(self, memory.out)),
    );
  }

  /**
   * Opens a talk at a module (`maud`), a section (`maud.hub`), a statement (`maud@leave`) or the
   * story's default. To have several open at once, give each a `name`.
   */
  start(at = "", { name = "", npc, player }: Cast & { name?: string } = {}): Talk {
    this.#call((memory, abi, self) => {
      const cast = [memory.putOptionalName(npc), memory.putOptionalName(player)] as const;
      memory.check(abi.chinwag_start(self, memory.putName(name), memory.putName(at), ...cast));
    });
    return this.talk(name);
  }

  /** The talk of this name, such as one that a save has brought back. It need not be open. */
  talk(name = ""): Talk {
    return new Talk(this.handle, name, this.#handlers);
  }

  /** The open talks, sorted by name. A talk is open until it delivers its end or a fault. */
  get talks(): Talk[] {
    const names = this.#texts((memory, abi, self) => abi.chinwag_talks(self, memory.out));
    return names.map((name) => this.talk(name));
  }

  /** A global (`pence`), or a module's variable (`tib.shop.cost`). */
  get(variable: string, { npc, player }: Cast = {}): Value {
    return getVariable(this.handle, variable, [undefined, npc, player]);
  }

  set(variable: string, value: Value, { npc, player }: Cast = {}): void {
    setVariable(this.handle, variable, [undefined, npc, player], value);
  }

  /** Every `global` and `var`, with its value. */
  variables({ npc, player }: Cast = {}): Data {
    return this.#call((memory, abi, self) => {
      const scope = putScope(memory, [undefined, npc, player]);
      return memory.data(memory.result(abi.chinwag_variables(self, scope, memory.out)));
    });
  }

  /**
   * The variables that have changed since the last call, by any cause: a script, the game, a load,
   * a reload or a rollback. The first call gives them all. Those that are `per talk` are left out.
   */
  changes(): Change[] {
    return getChanges(this.handle);
  }

  /** The tags in a variable of type `tags`, sorted and in lower case. */
  tags(variable: string): string[] {
    return this.#texts((memory, abi, self) =>
      abi.chinwag_tags(self, memory.putName(variable), memory.out),
    );
  }

  hasTag(variable: string, tag: string): boolean {
    return this.#call((memory, abi, self) => {
      const names = [memory.putName(variable), memory.putName(tag)] as const;
      memory.check(abi.chinwag_has_tag(self, ...names, memory.out));
      return memory.flag(memory.out);
    });
  }

  setTag(variable: string, tag: string, isSet = true): void {
    this.#call((memory, abi, self) => {
      const names = [memory.putName(variable), memory.putName(tag)] as const;
      memory.check(abi.chinwag_set_tag(self, ...names, isSet ? 1 : 0));
    });
  }

  /** Sets how many statements may run between two events before a fault. It is a million at first. */
  setBudget(statements: number): void {
    const budget = wholeNumber(statements, "the budget");
    this.#call((memory, abi, self) => memory.check(abi.chinwag_set_budget(self, budget)));
  }

  /** Saves the playthrough and every open talk. */
  save(): Uint8Array<ArrayBuffer> {
    return this.#call((memory, abi, self) =>
      memory.bytes(memory.result(abi.chinwag_save(self, memory.out))),
    );
  }

  /** Replaces the playthrough with a save's. Returns a note for each thing that an edit has moved. */
  load(save: Bytes): string[] {
    return this.#replace((memory, abi, self) =>
      abi.chinwag_load(self, ...memory.putBytes(save), memory.out),
    );
  }

  /** Moves into a changed story, or one with other mods. Returns notes, as `load` does. */
  reload(story: Story): string[] {
    return this.#replace((memory, abi, self) =>
      abi.chinwag_reload(self, pointerOf(story, Story, "Story"), memory.out),
    );
  }

  /**
   * Goes on in another language. Each text comes from the closest of `languages` that has it, or
   * else from the script. Give mods' files after the game's.
   */
  setLanguage(tag: string, languages: readonly Language[] = []): void {
    this.#call((memory, abi, self) => {
      memory.check(abi.chinwag_set_language(self, ...putLanguages(memory, tag, languages)));
    });
  }

  /** A copy, with the same handlers, to roll back to or to play on its own. */
  clone(): Session {
    return new Session(this, this.#handlers);
  }

  /** Goes back to a clone, but stays in the present story and language. Returns notes, as `load` does. */
  rollBack(snapshot: Session): string[] {
    return this.#replace((memory, abi, self) =>
      abi.chinwag_roll_back(self, pointerOf(snapshot, Session, "Session"), memory.out),
    );
  }

  #call<Result>(work: (memory: Memory, abi: Abi, self: Ptr) => Result): Result {
    return call((memory, abi) => work(memory, abi, this.handle.pointer));
  }

  #replace(work: (memory: Memory, abi: Abi, self: Ptr) => number): string[] {
    const notes = this.#texts(work);
    this.handle.replacements++;
    return notes;
  }

  #texts(work: (memory: Memory, abi: Abi, self: Ptr) => number): string[] {
    return this.#call((memory, abi, self) => memory.texts(memory.result(work(memory, abi, self))));
  }
}
