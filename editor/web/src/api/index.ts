/** Every call to the server. One that is not carried out throws an `ApiError`. */

import { completed } from "./patch";
import { call, request } from "./transport";
import type * as T from "./types";

export { onChange } from "./changes";
export { ApiError, messageOf } from "./transport";
export type * from "./types";

const MOST_GRAPHS = 8;
/** The latest graph of each view, the most recent first. */
let graphs: T.GraphReply[] = [];

/** The whole graph, though only what has changed is sent. */
async function graph(view: T.View): Promise<T.GraphReply> {
  const isOfView = ({ graph }: T.GraphReply): boolean =>
    graph.view.module === view.module && graph.view.path.join(".") === view.path.join(".");
  const known = graphs.find(isOfView);
  const sent = await call<T.GraphReply>("graph", { view, since: known?.tag });
  const reply = completed(sent, known?.graph);
  graphs = [reply, ...graphs.filter((it) => !isOfView(it))].slice(0, MOST_GRAPHS);
  return reply;
}

export const api = {
  project: () => call<T.ProjectInfo>("project"),
  /** The rows under a view in the module tree; with none, every module. */
  modules: (under: T.View | null = null) => call<T.ModuleEntry[]>("modules", { under }),
  graph,
  search: (query: string) => call<T.Hit[]>("search", { query }),
  /** The rows that name a section, use, declaration or statement. */
  uses: (key: string) => call<T.Hit[]>("uses", { key }),
  /** Where the graph shows a key, as the playtest or a link names it. */
  locateKey: (key: string) => call<T.Located | null>("locate-key", { key }),
  /** What stands at a line of a file, counted from 1: in `view` if that shows it. */
  locateLine: (file: string, line: number, view: T.View | null = null) =>
    call<T.Located | null>("locate-line", { file, line, view }),

  /**
   * Writes at once. `revision` is that of the graph on which it was made: if what it names has
   * changed since, it is refused as `stale`. `createModule` takes any view and revision.
   */
  edit: (view: T.View, operation: T.Operation, revision: number) =>
    call<T.EditReply>("edit", { view, operation, revision }),
  /** Remembers where nodes of the module on show are, by `layoutId`; null forgets one. */
  moveNodes: (module: string, positions: Record<string, T.Position | null>) =>
    call<null>("move-nodes", { module, positions }),
  /** Spans graph edits, typing and moves. It is refused if it would undo another's change. */
  undo: () => call<T.EditReply>("undo"),
  redo: () => call<T.EditReply>("redo"),

  readFile: (file: string) => call<T.FileText>("read-file", { file }),
  /** `base` is the text that was typed over: the last that was read, or that a write gave back. */
  writeFile: (file: string, base: string, text: string) =>
    call<T.WriteReply>("write-file", { file, base, text }),
  /** Merges rows that another program saved over back in, or else stops telling of them. */
  putBack: (lost: T.Overwritten) => call<T.WriteReply>("put-back", { lost }),
  letGo: (lost: T.Overwritten) => call<null>("let-go", { lost }),
  /** For the lines from `from` up to `to`, counted from 0. */
  textMarks: (file: string, from: number, to: number) =>
    call<T.TextMarks>("text-marks", { file, from, to }),
  complete: (file: string, at: T.TextPosition) =>
    call<T.Completions | null>("complete", { file, at }),
  hover: (file: string, at: T.TextPosition) => call<T.Hover | null>("hover", { file, at }),
  definition: (file: string, at: T.TextPosition) =>
    call<T.TextLocation[]>("definition", { file, at }),

  /** The project's unknown words, and each place that has one in `files`. */
  spelling: (files: string[]) => call<T.SpellingState>("spelling", { files }),
  /** For lines as `textMarks` takes them. */
  misspelt: (file: string, from: number, to: number) =>
    call<T.Misspelt[]>("misspelt", { file, from, to }),
  /** These two are refused as `stale` if the word is no longer at its place. */
  respellings: (at: T.Misspelt) => call<T.Respelling[]>("respellings", { at }),
  respell: (at: T.Misspelt, word: string) => call<null>("respell", { at, word }),
  addWord: (word: string) => call<null>("add-word", { word }),

  playState: () => call<T.PlayState>("play-state"),
  play: (action: T.PlayAction) => call<T.PlayState>("play", { action }),
  variables: (query: string) => call<T.Variables>("variables", { query }),
  voice: async (file: string) => (await request("voice", { file })).blob(),

  /** Coverage and findings for a view. Fetch again when any counter of the pulse changes. */
  marks: (view: T.View) => call<T.Marks>("marks", { view }),
  health: () => call<T.Health>("health"),
  coverage: () => call<T.CoverageInfo>("coverage"),
  verifyState: () => call<T.VerifyState>("verify-state"),
  startVerify: () => call<null>("start-verify"),
  stopVerify: () => call<null>("stop-verify"),
};
