// What a talk delivers. Each event is plain data, and stays as it is whatever the talk does next.

/** A whole number is a `number` while that is exact, and a `bigint` beyond. */
export type Item = boolean | number | bigint | string;

/** A list is an array, and so is a set, in the order of its enum. */
export type Value = Item | readonly Item[];

/** The `[#key: value]` attributes of something. A key written alone has the value `true`. */
export type Data = Readonly<Record<string, Value | undefined>>;

/** A tag in a text, such as `<wave speed=2>…</wave>` or `<pause 0.5/>`. */
export interface Markup {
  readonly name: string;
  /** The tag covers `text.slice(start, end)`, which is empty if it closes itself. */
  readonly start: number;
  readonly end: number;
  /** The value straight after the name. */
  readonly value: Item | undefined;
  readonly attributes: Data;
}

/** The text of a line or choice, and what goes with it. */
export interface Passage {
  /** With values filled in and markup removed. It is never HTML. */
  readonly text: string;
  /** The tags, in the order in which they open. */
  readonly markup: readonly Markup[];
  readonly data: Data;
  /** The module in which the statement is written. */
  readonly module: string;
  /** The statement's id, which is unique within its module. */
  readonly id: string;
}

/** Show it, then call `next`. */
export interface Line extends Passage {
  readonly type: "line";
  /** The name to show. Narration has none. */
  readonly speaker: string | undefined;
  /** Who is speaking, as the script names them. Use it to find a portrait. */
  readonly character: string | undefined;
  /** The key of the line's recording. */
  readonly voice: string;
  /** Whether to add it to the line that was said last: it is a piece, or that line runs on. */
  readonly continues: boolean;
}

export interface Choice extends Passage {
  /** False if it is to be shown, but cannot be picked. */
  readonly enabled: boolean;
  /** What it stands for, if it has `[for]`. All those of one row have that row's id. */
  readonly item: Item | undefined;
}

/** Show the choices, then call `choose`. At least one is enabled. */
export interface Menu {
  readonly type: "menu";
  readonly choices: readonly Choice[];
  readonly data: Data;
}

/** A command to carry out, or a query to look up. If it `returns` something, call `answer`. */
export interface Call<Type extends "command" | "query" = "command" | "query"> {
  readonly type: Type;
  readonly name: string;
  readonly args: readonly Value[];
  /** `bool`, `int`, `float`, `text`, `speaker`, `any` or an enum's name; or `set of` or `list of` one. */
  readonly returns: string | undefined;
  /** If the answer is an enum, or a set or list of one, the texts that it may hold. */
  readonly variants: readonly string[];
  /** The answer that the script suggests for when no game is attached. */
  readonly standIn: Value | undefined;
}

/** The talk is over. */
export interface End {
  readonly type: "end";
  /** What the script's `end` named. */
  readonly outcome: string | undefined;
}

export type TalkEvent = Line | Menu | Call<"command"> | Call<"query"> | End;

/** A line that may be delivered soon. */
export interface Upcoming {
  readonly voice: string;
  readonly character: string | undefined;
  readonly text: string;
  /** 1 for a line that may be the very next. */
  readonly distance: number;
}

/** A variable whose value is not the one that `changes` last gave. */
export interface Change {
  readonly name: string;
  /** The npc or player whose value it is. With none, it is that of all who have not been named. */
  readonly whose: string | undefined;
  /** There is none if the story no longer has the variable. */
  readonly value: Value | undefined;
}

/** The contents of a compiled file or a save. */
export type Bytes = ArrayBuffer | ArrayBufferView;
