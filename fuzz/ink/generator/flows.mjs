// Tunnels, threads and functions. Each is written when it is first called.

import { between, chance, maybe, maybeRows, pick, weighted } from "../dice.mjs";
import { assignment, condition, number, variable } from "./expressions.mjs";
import { indent, inner, KNOT, newScope } from "./scope.mjs";
import { statements } from "./statements.mjs";
import { line, text, word } from "./text.mjs";
import { choice, weave } from "./weave.mjs";

const [NUMBER, REF, TARGET] = ["a", "ref x", "-> to"];

function tunnelBody(scope, flow) {
  const hasTarget = scope.has.divertValues && chance(0.25);
  if (hasTarget) flow.parameters.push(TARGET);
  const ways = ["->->", `->-> ${KNOT}`, `-> ${KNOT}`];
  const end = weighted(
    [7, () => "->->"],
    [1.5, () => pick(ways)],
    [hasTarget && 8, () => pick(["->-> to", "-> to"])],
  );
  return [
    ...statements(scope, between(1, 2), 1),
    ...maybeRows(0.45, () => weave(scope, 1, 1)),
    ...maybeRows(0.2, () => [`{${condition(scope)}: ${pick(ways)}}`, line(scope)]),
    maybe(scope.has.diverts && 0.25, () => `${text(scope, 0)} `) + end,
  ];
}

function threadBody(scope, flow) {
  const hasTarget = chance(0.4);
  if (hasTarget) flow.parameters.push(TARGET);
  const back = () => (hasTarget ? "-> to" : `-> ${chance(0.9) ? KNOT : "DONE"}`);
  const rows = statements(scope, between(0, 2));
  if (scope.rank < 2 && chance(0.15)) rows.push(`<- ${call(scope, "thread")}`);
  if (chance(0.15)) return [...rows, line(scope), "-> DONE"];
  const gathers = chance(0.4);
  for (let left = between(1, 2); left > 0; left--) {
    const body = [...statements(inner(scope), between(0, 1)), ...(gathers ? [] : [back()])];
    rows.push(choice(scope, 1), ...indent(body));
  }
  return gathers ? [...rows, `- ${text(scope, 1)}`, back()] : rows;
}

function valueBody(scope, flow) {
  const result = () => `~ return ${number(scope)}`;
  const early = () => [
    `{${condition(scope)}:`,
    ...indent([...statements(scope, between(0, 1)), result()]),
    "}",
    `~ return ${between(0, 3)}`,
  ];
  const recursive = () => {
    flow.parameters = [NUMBER];
    return ["{a <= 0 || a > 4:", "  ~ return 1", "}", `~ return a + ${flow.name}(a - 1)`];
  };
  return weighted(
    [3, () => [result()]],
    [2, () => [assignment(scope), result()]],
    [2, () => [line(scope), result()]],
    [2, early],
    [1, recursive],
  );
}

function printBody(scope, flow) {
  const recursive = () => {
    flow.parameters = [NUMBER];
    const body = [line(scope), `~ ${flow.name}(a - 1)`, ...maybeRows(0.4, () => [line(scope)])];
    return ["{a > 0 && a < 4:", ...indent(body), "}"];
  };
  return weighted(
    [4, () => [line(scope)]],
    [4, () => statements(scope, between(2, 3), 1)],
    [1.5, () => [...statements(scope, between(0, 1)), `~ return "${word(scope)}"`]],
    [1, recursive],
  );
}

function refBody(scope, flow) {
  flow.parameters.unshift(REF);
  const change = chance(0.5) ? `~ x = (x + ${number(scope)}) % 7` : "~ x++";
  return [change, ...maybeRows(0.4, () => [`${word(scope)} {x} {v0}`])];
}

const BODIES = {
  tunnel: tunnelBody,
  thread: threadBody,
  value: valueBody,
  print: printBody,
  ref: refBody,
};

export const isKnot = (flow) => flow.kind === "tunnel" || flow.kind === "thread";

function withList(flow, items) {
  return items.length || !isKnot(flow) ? `${flow.name}(${items.join(", ")})` : flow.name;
}

function flowFor(caller, kind) {
  const { flows } = caller;
  const written = flows.filter((it) => it.kind === kind && it.rank > caller.rank && it.rows);
  if (written.length && (chance(0.55) || flows.length > 3)) return pick(written);
  const parameters = chance(0.45) ? [NUMBER] : [];
  const flow = { kind, rank: caller.rank + 1, name: `${kind}${flows.length}`, parameters };
  flows.push(flow);
  const body = BODIES[kind](newScope(caller, flow.name, kind, flow.rank, [...parameters]), flow);
  const heading = `=== ${isKnot(flow) ? "" : "function "}${withList(flow, flow.parameters)} ===`;
  flow.rows = [heading, ...body];
  return flow;
}

/** The name and arguments of a flow of that kind. */
export function call(scope, kind) {
  const flow = flowFor(scope, kind);
  const argument = (parameter) => {
    if (parameter === TARGET) return `-> ${KNOT}`;
    return parameter === REF ? variable(scope) : number(scope, 0);
  };
  return withList(flow, flow.parameters.map(argument));
}
