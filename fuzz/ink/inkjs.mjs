// Plays a story in inkjs, with random picks.

import { createRequire } from "node:module";
import { between, times } from "./dice.mjs";
import { ANSWER, lineRows, menuRows } from "./transcript.mjs";

// `import` does not look in NODE_PATH.
const { Compiler, CompilerOptions } = createRequire(import.meta.url)("inkjs/full");

const MOST_PICKS = 25;
const MOST_STEPS_IN_A_TURN = 2500;

class Unplayable extends Error {}

function compile(files, main) {
  const disk = { ResolveInkFilename: (name) => name, LoadInkFileContents: (name) => files[name] };
  try {
    return new Compiler(
      files[main],
      new CompilerOptions(main, [], false, () => {}, disk),
    ).Compile();
  } catch (cause) {
    throw new Unplayable("ink refuses it", { cause });
  }
}

function turnText(story) {
  let [text, steps] = ["", 0];
  // One `Continue` may never come back, so the limit is on the steps within it.
  story.Step = () => {
    if (++steps > MOST_STEPS_IN_A_TURN) throw new Error("it is endless");
    Object.getPrototypeOf(story).Step.call(story);
  };
  try {
    while (story.canContinue) text += story.Continue();
  } catch (cause) {
    throw new Unplayable("ink stops with an error or warning", { cause });
  }
  return text;
}

function play(story) {
  story.ResetState();
  const [rows, picks] = [[], []];
  for (;;) {
    rows.push(...lineRows(turnText(story)), ...menuRows(story.currentChoices));
    if (!story.currentChoices.length || picks.length === MOST_PICKS) return { rows, picks };
    const pick = between(0, story.currentChoices.length - 1);
    picks.push(pick);
    rows.push(`> ${pick}`);
    story.ChooseChoiceIndex(pick);
  }
}

/** The rows and picks of each play, or null if ink finds fault with the story. */
export function playInInkjs(files, main, count) {
  try {
    const story = compile(files, main);
    story.onError = (message) => {
      throw new Error(message);
    };
    for (const name of ["ask", "tell"]) {
      story.BindExternalFunction(name, () => ANSWER, false);
    }
    return times(count, () => play(story));
  } catch (error) {
    if (error instanceof Unplayable) return null;
    throw error;
  }
}
