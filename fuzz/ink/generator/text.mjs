// Lines. No word is written twice, so a difference shows where it comes from.

import { between, chance, maybe, pick, times, weighted } from "../dice.mjs";
import { condition, number } from "./expressions.mjs";
import { call } from "./flows.mjs";
import { isMain, mayCall, PLACE } from "./scope.mjs";

export const word = (scope) => scope.fresh("w");
export const words = (scope) => word(scope) + maybe(0.25, () => ` ${word(scope)}`);
export const blanks = (scope) => (scope.has.blanks ? pick(["", "", " ", "  "]) : "");

export function glued(scope, middle, share) {
  const glue = (spellings) => maybe(scope.has.glue && share, () => pick(spellings));
  return glue(["<>", "<> "]) + middle + glue(["<>", " <>"]);
}

function branch(scope, depth, mayLeave) {
  if (chance(0.12)) return blanks(scope);
  const divert = maybe(
    mayLeave && scope.has.diverts && isMain(scope) && 0.12,
    () => ` -> ${PLACE}`,
  );
  const middle = glued(scope, text(scope, depth, false), mayLeave ? 0.15 : 0.04);
  return blanks(scope) + middle + divert + blanks(scope);
}

function part(scope, depth, mayLeave) {
  if (!depth) return words(scope);
  const { has } = scope;
  const wording = () => branch(scope, depth - 1, mayLeave);
  const conditional = () =>
    `{${condition(scope)}:${wording()}${maybe(0.6, () => `|${wording()}`)}}`;
  const sequence = () => {
    const wordings = times(between(1, 2), wording);
    wordings.splice(between(0, wordings.length), 0, words(scope));
    return `{${pick(["", "", "&", "!"])}${wordings.join("|")}}`;
  };
  return weighted(
    [6, () => words(scope)],
    [1, () => `{${number(scope)}}`],
    [has.functions && 0.5, () => "{s0}"],
    [has.lists && 1.5, () => pick(["{bag}", "{LIST_MAX(bag)}", "{LIST_INVERT(bag)}"])],
    [(has.conditionals || has.blanks) && 2.5, conditional],
    [has.sequences && 2.5, sequence],
    [mayCall(scope) && 2, () => `{${call(scope, "print")}}`],
  );
}

export function text(scope, depth, mayLeave = true) {
  const gap = () => (scope.has.blanks ? pick(["", " ", " ", "  "]) : " ");
  const next = () => part(scope, depth, mayLeave);
  return next() + times(depth && pick([0, 0, 1, 1, 2]), () => gap() + next()).join("");
}

export function tags(scope) {
  const [first, second] = [word(scope), word(scope)];
  const forms = [`#${first}`, `# ${first} # ${second}`, `#mood:${first}`, `#id:${first}`];
  return maybe(scope.has.tags && 0.35, () => ` ${pick([...forms, `# ${first}: {v0}`])}`);
}

export function speaker(scope) {
  return maybe(scope.has.speakers && 0.45, () => `${pick(["Ann", "Bob", "Old Man", "ANN"])}: `);
}

export function line(scope) {
  const stop = maybe(0.2, () => pick([".", "!", ","]));
  const said = speaker(scope) + text(scope, chance(0.2) ? 2 : 1) + stop;
  return glued(scope, said, 0.25) + tags(scope);
}
