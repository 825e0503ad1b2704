// The module's exports: those of `bindings/c/include/chinwag.h`, and of `rust/exports.rs`.

/** An address in the module's memory. */
export type Ptr = number;
type Status = number;

export interface Abi {
  memory: WebAssembly.Memory;
  chinwag_alloc(len: number): Ptr;
  chinwag_free(result: Ptr): void;
  chinwag_error(): Ptr;
  chinwag_web_start(): void;
  chinwag_web_ask(): Ptr;
  chinwag_web_join(session: Ptr, talk: Ptr, out: Ptr): Status;

  chinwag_package_load(bytes: Ptr, len: number, keep: number, out: Ptr): Status;
  chinwag_package_merge(into: Ptr, other: Ptr): Status;
  chinwag_package_free(handle: Ptr): void;
  chinwag_language_load(bytes: Ptr, len: number, keep: number, mod: Ptr, out: Ptr): Status;
  chinwag_language_tag(language: Ptr, tag: Ptr): Status;
  chinwag_language_free(language: Ptr): void;

  chinwag_story_load(bytes: Ptr, len: number, keep: number, out: Ptr): Status;
  chinwag_story_link(game: Ptr, mods: Ptr, count: number, out: Ptr): Status;
  chinwag_story_in_language(story: Ptr, tag: Ptr, languages: Ptr, count: number, out: Ptr): Status;
  chinwag_story_info(story: Ptr, out: Ptr): Status;
  chinwag_story_data(story: Ptr, at: Ptr, out: Ptr): Status;
  chinwag_story_character_data(story: Ptr, character: Ptr, out: Ptr): Status;
  chinwag_story_free(story: Ptr): void;

  chinwag_session_new(story: Ptr, seed: bigint, out: Ptr): Status;
  chinwag_session_story(session: Ptr, out: Ptr): Status;
  chinwag_session_free(session: Ptr): Status;
  chinwag_set_budget(session: Ptr, statements: number): Status;
  chinwag_save(session: Ptr, out: Ptr): Status;
  chinwag_load(session: Ptr, bytes: Ptr, len: number, notes: Ptr): Status;
  chinwag_reload(session: Ptr, story: Ptr, notes: Ptr): Status;
  chinwag_set_language(session: Ptr, tag: Ptr, languages: Ptr, count: number): Status;
  chinwag_snapshot(session: Ptr, out: Ptr): Status;
  chinwag_roll_back(session: Ptr, snapshot: Ptr, notes: Ptr): Status;

  chinwag_start(session: Ptr, talk: Ptr, at: Ptr, npc: Ptr, player: Ptr): Status;
  chinwag_next_with(session: Ptr, talk: Ptr, ask: Ptr, user: Ptr, event: Ptr): Status;
  chinwag_reply(reply: Ptr, value: Ptr): Status;
  chinwag_choose(session: Ptr, talk: Ptr, index: number): Status;
  chinwag_answer(session: Ptr, talk: Ptr, value: Ptr): Status;
  chinwag_stop(session: Ptr, talk: Ptr): Status;
  chinwag_waiting(session: Ptr, talk: Ptr, event: Ptr): Status;
  chinwag_talks(session: Ptr, out: Ptr): Status;
  chinwag_details(session: Ptr, talk: Ptr, units: number, out: Ptr): Status;
  chinwag_choice_details(session: Ptr, talk: Ptr, index: number, units: number, out: Ptr): Status;
  chinwag_upcoming(session: Ptr, talk: Ptr, linesAhead: number, out: Ptr): Status;

  chinwag_get(session: Ptr, name: Ptr, scope: Ptr, value: Ptr): Status;
  chinwag_set(session: Ptr, name: Ptr, scope: Ptr, value: Ptr): Status;
  chinwag_variables(session: Ptr, scope: Ptr, out: Ptr): Status;
  chinwag_changes(session: Ptr, out: Ptr): Status;
  chinwag_tags(session: Ptr, name: Ptr, out: Ptr): Status;
  chinwag_has_tag(session: Ptr, name: Ptr, tag: Ptr, isSet: Ptr): Status;
  chinwag_set_tag(session: Ptr, name: Ptr, tag: Ptr, isSet: number): Status;
}
