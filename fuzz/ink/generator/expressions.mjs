// Numbers, conditions and assignments.

import { between, pick, weighted } from "../dice.mjs";
import { call } from "./flows.mjs";
import { COUNTED, KNOT, mayCall } from "./scope.mjs";
import { word } from "./text.mjs";

export const globalVariable = () => pick(["v0", "v1"]);
export const variable = (scope) => pick(["v0", "v1", ...scope.locals]);
const item = () => pick(["red", "green", "blue"]);

export function number(scope, depth = 1) {
  const { has, locals } = scope;
  const operand = () => number(scope, 0);
  return weighted(
    [2, () => `${between(0, 3)}`],
    [3, globalVariable],
    [locals.length && 4, () => pick(locals)],
    [depth && 1.5, () => `(${operand()} ${pick(["+", "-", "*"])} ${operand()})`],
    [depth && 0.4, () => `(${operand()} ${pick(["/", "%"])} ${between(2, 3)})`],
    [has.counts && 4, () => COUNTED],
    [has.turns && 2, () => pick(["TURNS()", "CHOICE_COUNT()"])],
    [has.turns && 2, () => `TURNS_SINCE(-> ${COUNTED})`],
    [has.counts && has.divertValues && 0.5, () => "READ_COUNT(dv)"],
    [has.lists && 1, () => pick(["LIST_COUNT(bag)", "LIST_VALUE(bag)"])],
    [depth && mayCall(scope) && 2.5, () => call(scope, "value")],
    [depth && has.externals && 2, () => `ask(${operand()})`],
  );
}

export function condition(scope, depth = 1) {
  const { has } = scope;
  const operand = () => `(${condition(scope, 0)})`;
  return weighted(
    [4, () => `${number(scope)} ${pick(["<", ">", "==", "!=", ">=", "<="])} ${between(0, 2)}`],
    [2, () => pick(["b0", "not b0"])],
    [0.6, () => pick(["true", "false"])],
    [1, () => number(scope)],
    [has.counts && 3, () => pick([COUNTED, `not ${COUNTED}`])],
    [has.lists && 3, () => `bag ${pick(["?", "!?", "has", "==", "<"])} ${item()}`],
    [has.divertValues && 0.5, () => `dv == -> ${KNOT}`],
    [depth && 1, () => `${operand()} ${pick(["&&", "and", "or"])} ${operand()}`],
  );
}

export function assignment(scope) {
  const { has } = scope;
  return weighted(
    [3, () => `~ ${variable(scope)} = ${number(scope)} % 5`],
    [3, () => `~ ${globalVariable()}${pick(["++", "--", " += 2"])}`],
    [1.5, () => "~ b0 = not b0"],
    [has.lists && 2, () => `~ bag ${pick(["+=", "-="])} ${item()}`],
    [has.lists && 2, () => pick(["~ bag++", "~ bag = bag ^ (red, blue)"])],
    [has.divertValues && 3, () => `~ dv = -> ${KNOT}`],
    [mayCall(scope) && 1, () => `~ s0 = "${word(scope)} {${call(scope, "print")}}"`],
  );
}
