// The rows between choices.

import { between, chance, maybe, maybeRows, pick, times, weighted } from "../dice.mjs";
import { assignment, condition, globalVariable, number } from "./expressions.mjs";
import { call } from "./flows.mjs";
import { indent, inner, isMain, mayCall, PLACE } from "./scope.mjs";
import { glued, line, word, words } from "./text.mjs";

export const divert = (scope) => (scope.has.divertValues && chance(0.4) ? "-> dv" : `-> ${PLACE}`);

export const statements = (scope, count, depth = 0) =>
  times(count, () => statement(scope, depth)).flat();

const block = (scope, depth) => indent(statements(inner(scope), between(1, 2), depth - 1));
const lead = (scope, share) => maybe(share, () => `${glued(scope, words(scope), 0.3)} `);

function temp(scope) {
  const [value, name] = [number(scope), scope.fresh("t")];
  scope.locals.push(name);
  return [`~ temp ${name} = ${value}`];
}

function conditional(scope, depth) {
  const body = () => block(scope, depth);
  const otherwise = () => [`- else: ${line(scope)}`];
  const simple = () => [
    `{${condition(scope)}:`,
    ...body(),
    ...maybeRows(0.5, () => ["- else:", ...body()]),
    `}${maybe(scope.has.glue && 0.3, () => ` <> ${word(scope)}`)}`,
  ];
  const chain = () => [
    "{",
    `- ${condition(scope)}:`,
    ...body(),
    `- ${condition(scope)}: ${line(scope)}`,
    ...maybeRows(0.5, otherwise),
    "}",
  ];
  const cases = () => [
    `{${globalVariable()}:`,
    `- 0: ${line(scope)}`,
    "- 1:",
    ...body(),
    ...otherwise(),
    "}",
  ];
  return weighted([3, simple], [1, chain], [1, cases]);
}

function sequence(scope, depth) {
  const branch = () => [`- ${line(scope)}`, ...maybeRows(0.25, () => block(scope, depth))];
  return [`{${pick(["stopping", "cycle", "once"])}:`, ...times(between(2, 3), branch).flat(), "}"];
}

function tunnels(scope) {
  const tunnel = () => ` ${call(scope, "tunnel")} ->`;
  return [`${lead(scope, scope.has.diverts && 0.25)}->${tunnel()}${maybe(0.15, tunnel)}`];
}

function statement(scope, depth) {
  const { has } = scope;
  const mayTunnel = ["main", "tunnel", "thread"].includes(scope.kind) && scope.rank < 2;
  const run = () => [`~ ${call(scope, pick(["print", "print", "value", "ref", "ref"]))}`];
  const leave = () => [`{${condition(scope)}: ${lead(scope, 0.5)}${divert(scope)}}`];
  return weighted(
    [7, () => [line(scope)]],
    [2, () => [assignment(scope)]],
    [has.glue && 0.6, () => ["<>"]],
    [has.tags && 0.6, () => [`# ${word(scope)}`]],
    [has.temps && 2, () => temp(scope)],
    [depth && has.conditionals && 1.5, () => conditional(scope, depth)],
    [depth && has.sequences && 1.2, () => sequence(scope, depth)],
    [has.tunnels && mayTunnel && 3, () => tunnels(scope)],
    [mayCall(scope) && 1.5, run],
    [has.externals && 1.2, () => [`~ tell(${number(scope, 0)}, "${word(scope)}")`]],
    [has.diverts && isMain(scope) && 0.8, leave],
  );
}
