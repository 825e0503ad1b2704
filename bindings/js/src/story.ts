import type { Ptr } from "./abi.js";
import type { Bytes, Data } from "./events.js";
import * as c from "./layout.js";
import type { Memory } from "./memory.js";
import { pointerOf, Resource } from "./resource.js";
import { call, Handle } from "./wasm.js";

export interface Mod {
  /** The name of its file, without the extension. Its modules are known as `name:module`. */
  readonly name: string;
  /** Its `.wagc` file, or its loose modules. */
  readonly files: readonly Bytes[];
}

/** Something that did not fit when mods were joined to the game. */
export interface Issue {
  /** The place and the cause, ready to show. */
  readonly message: string;
  readonly module: string;
  /** Whether its mod was left out. */
  readonly isError: boolean;
}

const freeStory = ({ abi }: Memory, story: Ptr) => abi.chinwag_story_free(story);
const freeLanguage = ({ abi }: Memory, language: Ptr) => abi.chinwag_language_free(language);

/** Everything that a game's scripts say. It never changes, so sessions may share it. */
export class Story extends Resource {
  private constructor(handle: Handle) {
    super(handle);
  }

  /** @internal Takes the story that a call wrote to `out`. */
  static adopt(memory: Memory, status: number): Story {
    return new Story(new Handle(memory.handle(status), "story", freeStory));
  }

  /** Loads a `.wagc` file, after checking that it is whole. */
  static load(file: Bytes): Story {
    return call((memory, abi) =>
      Story.adopt(memory, abi.chinwag_story_load(...memory.putBytes(file), c.COPY, memory.out)),
    );
  }

  /**
   * Joins a game's files, which may be loose modules, and its mods in load order.
   * A mod that does not fit is left out: see `issues`.
   */
  static link(game: readonly Bytes[], mods: readonly Mod[] = []): Story {
    return call((memory, abi) => {
      const packages: Ptr[] = [];
      const merged = (files: readonly Bytes[]): Ptr => {
        const [first, ...rest] = (Array.isArray(files) ? files : []).map((file: Bytes) => {
          const status = abi.chinwag_package_load(...memory.putBytes(file), c.COPY, memory.out);
          const loaded = memory.handle(status);
          packages.push(loaded);
          return loaded;
        });
        if (!first) throw new TypeError("a game or mod must be an array of one or more files");
        for (const other of rest) memory.check(abi.chinwag_package_merge(first, other));
        return first;
      };
      try {
        const own = merged(game);
        const list = memory.putWords(
          mods.flatMap((it) => [memory.putName(it.name), merged(it.files)]),
        );
        return Story.adopt(memory, abi.chinwag_story_link(own, list, mods.length, memory.out));
      } finally {
        for (const loaded of packages) abi.chinwag_package_free(loaded);
      }
    });
  }

  /** The modules at which a talk can start, sorted. */
  get modules(): string[] {
    return this.#info((memory, info) => memory.texts(info + c.StoryInfo.modules));
  }

  /** Where a talk starts when no place is named. */
  get defaultStart(): string | undefined {
    return this.#info((memory, info) => memory.optionalText(info + c.StoryInfo.default_start));
  }

  /** The tag that was given to `inLanguage`, or to a session's `setLanguage`. */
  get language(): string | undefined {
    return this.#info((memory, info) => memory.optionalText(info + c.StoryInfo.language));
  }

  /** Skipped overrides, conflicts, stale rewords, and mods that were left out. */
  get issues(): Issue[] {
    return this.#info((memory, info) =>
      memory.list(info + c.StoryInfo.issues, c.Issue.size, (at) => ({
        message: memory.text(at + c.Issue.message),
        module: memory.text(at + c.Issue.module),
        isError: memory.flag(at + c.Issue.is_error),
      })),
    );
  }

  /** The data of a module (`maud`), section (`maud.hub`) or statement (`maud@leave`). */
  data(at: string): Data {
    return this.#data("chinwag_story_data", at);
  }

  /** The data of a character, by its name in the script. One that is not declared has none. */
  characterData(character: string): Data {
    return this.#data("chinwag_story_character_data", character);
  }

  /** The same story in a language, for many sessions to share. See `Session.setLanguage`. */
  inLanguage(tag: string, languages: readonly Language[]): Story {
    return call((memory, abi) => {
      const choice = putLanguages(memory, tag, languages);
      const status = abi.chinwag_story_in_language(this.handle.pointer, ...choice, memory.out);
      return Story.adopt(memory, status);
    });
  }

  #data(lookUp: "chinwag_story_data" | "chinwag_story_character_data", name: string): Data {
    return call((memory, abi) =>
      memory.data(
        memory.result(abi[lookUp](this.handle.pointer, memory.putName(name), memory.out)),
      ),
    );
  }

  #info<Part>(read: (memory: Memory, info: Ptr) => Part): Part {
    return call((memory, abi) =>
      read(memory, memory.result(abi.chinwag_story_info(this.handle.pointer, memory.out))),
    );
  }
}

/** A game's or a mod's translation into one language. */
export class Language extends Resource {
  private constructor(handle: Handle) {
    super(handle);
  }

  /** Loads a `.wagl` file. `mod` names the mod that it came with, if any. */
  static load(file: Bytes, mod?: string): Language {
    return call((memory, abi) => {
      const owner = memory.putOptionalName(mod);
      const status = abi.chinwag_language_load(...memory.putBytes(file), c.COPY, owner, memory.out);
      return new Language(new Handle(memory.handle(status), "language", freeLanguage));
    });
  }

  /** The language that it is in, such as `pt-BR`. */
  get tag(): string {
    return call((memory, abi) => {
      memory.check(abi.chinwag_language_tag(this.handle.pointer, memory.out));
      return memory.text(memory.out);
    });
  }
}

/** @internal */
export function putLanguages(
  memory: Memory,
  tag: string,
  languages: readonly Language[],
): [tag: Ptr, languages: Ptr, count: number] {
  const pointers = languages.map((it) => pointerOf(it, Language, "Language"));
  return [memory.putName(tag), memory.putWords(pointers), pointers.length];
}
