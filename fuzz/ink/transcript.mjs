// A play is a list of rows: lines, `* choice` for each of a menu's, `> 0` for a pick, and `end`.

/** What every EXTERNAL answers. */
export const ANSWER = 0;

/** Chinwag keeps the runs of blanks that come from values, and ink does not. */
const tidy = (text) => text.replace(/[ \t]+/g, " ").trim();

export const lineRows = (text) => text.split("\n").map(tidy).filter(Boolean);

export const menuRows = (choices) =>
  choices.length ? choices.map((choice) => `* ${tidy(choice.text)}`) : ["end"];
