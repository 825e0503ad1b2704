// A whole random story. It may well be one that ink refuses, or that never ends.

import { between, chance, fraction, maybe, maybeRows, pick, times } from "../dice.mjs";
import { isKnot } from "./flows.mjs";
import { COUNTED, KNOT, newDraft, newScope, PLACE } from "./scope.mjs";
import { statements } from "./statements.mjs";
import { glued, text, words } from "./text.mjs";
import { label, weave } from "./weave.mjs";

export const MAIN = "main.ink";
const INCLUDED = "more.ink";

const FEATURES = `weave labels fallbacks choicesInConditionals conditionals glue diverts blanks
  sequences counts turns tunnels threads functions temps divertValues tags speakers externals
  includes lists`.split(/\s+/);

/** Only a few, as a story that has them all takes the lowering's general ways and no others. */
export function someFeatures() {
  const share = 0.12 + fraction() * 0.35;
  return Object.fromEntries(FEATURES.map((name) => [name, chance(share)]));
}

function knot(draft, name, next, stitches) {
  const { has } = draft;
  let scope = newScope(draft, name, "main");
  const rows = [
    `=== ${name} ===`,
    ...maybeRows(has.labels && 0.3, () => [`- ${label(scope, 1)}${words(scope)}`]),
    ...statements(scope, between(1, 3), 2),
  ];
  if (name === "k0" || chance(0.6)) {
    rows.push(...weave(scope, 1, 2), ...statements(scope, between(0, 1), 1));
  }
  if (has.labels && chance(0.3)) {
    scope = newScope(draft, `${name}.st`, "main");
    stitches.push(scope.name);
    rows.push("-> st", "= st", ...statements(scope, 1, 1));
    rows.push(...maybeRows(0.5, () => weave(scope, 1, 0)));
  }
  if (!next) rows.push("~ laps++", `{laps < ${between(3, 4)}: -> k0}`);
  const lead = maybe(has.diverts && 0.5, () => glued(scope, text(scope, 1), 0.3) + pick([" ", ""]));
  return [...rows, `${lead}-> ${next ?? pick(["END", "END", "DONE"])}`];
}

function declarations(knots, isUsed) {
  const all = {
    v0: `VAR v0 = ${between(0, 2)}`,
    v1: `VAR v1 = ${between(0, 2)}`,
    b0: `VAR b0 = ${chance(0.5)}`,
    s0: 'VAR s0 = "w0"',
    laps: "VAR laps = 0",
    dv: `VAR dv = -> ${pick(knots)}`,
    bag: "LIST bag = (red), green, blue",
    ask: "EXTERNAL ask(n)",
    tell: "EXTERNAL tell(n, s)",
  };
  return Object.keys(all)
    .filter(isUsed)
    .map((name) => all[name]);
}

/** Joins rows into a file, with a place for each stand-in. */
function filler({ has, labels, flows }, knots, stitches) {
  const paths = (some) => some.map((it) => it.path);
  const entries = has.labels ? paths(labels.filter((it) => it.isMain)) : [];
  const places = [...knots, ...stitches, ...entries, ...entries];
  const called = flows.filter(isKnot).map((it) => it.name);
  const counted = [...knots, ...stitches, ...paths(labels), ...called];
  return (rows) =>
    `${rows.join("\n")}\n`
      .replaceAll(KNOT, () => pick(chance(0.7) ? knots : places))
      .replaceAll(PLACE, () => pick(places))
      .replaceAll(COUNTED, () => pick(counted));
}

/** The text of each file, by its name. */
export function story(has) {
  const [draft, stitches] = [newDraft(has), []];
  const knots = times(between(1, 3), (index) => `k${index}`);
  const parts = knots.map((name, index) => knot(draft, name, knots[index + 1], stitches));
  parts.push(...draft.flows.map((flow) => flow.rows));
  const names = new Set(parts.flat().join("\n").match(/\w+/g));
  const top = declarations(knots, (name) => names.has(name));
  if (names.has("ask") && chance(0.5)) parts.push(["=== function ask(n) ===", "~ return n + 1"]);

  const fill = filler(draft, knots, stitches);
  if (!has.includes) return { [MAIN]: fill([...top, "-> k0", ...parts.flat()]) };
  const moved = parts.filter((part) => part === parts.at(-1) || chance(0.4));
  const kept = parts.filter((part) => !moved.includes(part));
  const heading = [...maybeRows(0.5, () => [top.pop()]), ...maybeRows(0.3, () => [words(draft)])];
  return {
    [MAIN]: fill([`INCLUDE ${INCLUDED}`, ...top, "-> k0", ...kept.flat()]),
    [INCLUDED]: fill([...heading, ...moved.flat()]),
  };
}
