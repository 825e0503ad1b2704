import type { Question } from "./answers.js";
import type { Plain } from "./moment.js";
import type { Wording } from "./wording.js";

/** A row of the transcript, or a point in it to return to. */
export interface Entry extends Wording {
  /**
   * A `note` is of the workings, and a `command` is one that cannot be played over unnoticed.
   * A `mark` is the first query since a command or a move.
   */
  kind: "line" | "choice" | "answer" | "end" | "fault" | "note" | "command" | "mark";
  speaker?: string | undefined;
  character?: string | undefined;
  /** Whether it is a piece to add to the line that was said last. */
  continues?: boolean | undefined;
  /** The statement that it shows, as `module@id`. */
  source?: string;
  /** Which of the choices of a `[for]` row it is. Items may repeat, and `nth` counts those before. */
  each?: { item: string; nth: number };
  language?: string;
  /** The key of its recording. */
  voice?: string | undefined;
  question?: Question;
  answer?: Plain;
  /** From when it was on show, from which to word it anew or to go back. */
  moment?: string;
  /** Whether the reader made it happen, so that a step back returns to just before it. */
  isMove?: boolean;
}

const MOST_ROWS = 200;

export function plainEntry(kind: Entry["kind"], text = ""): Entry {
  return { kind, text, tags: [] };
}

export function isOfWorkings({ kind }: Entry): boolean {
  return ["note", "command", "mark"].includes(kind);
}

/** The latest entries. The workings are counted apart, so that they do not crowd out the story. */
export function latest(entries: readonly Entry[]): Entry[] {
  const isWorkings = (it: Entry) => !it.isMove && isOfWorkings(it);
  let [rows, workings] = [0, 0];
  const stays = (it: Entry) =>
    rows < MOST_ROWS && (isWorkings(it) ? ++workings <= MOST_ROWS : ++rows);
  return [...entries].reverse().filter(stays).reverse();
}
