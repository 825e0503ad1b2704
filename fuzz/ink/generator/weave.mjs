// Choices, gathers and their labels.

import { between, chance, maybe, maybeRows, pick, times, weighted } from "../dice.mjs";
import { condition } from "./expressions.mjs";
import { call } from "./flows.mjs";
import { indent, inner, isMain } from "./scope.mjs";
import { divert, statements } from "./statements.mjs";
import { blanks, line, speaker, tags, text, word } from "./text.mjs";

const marks = (mark, level) => times(level, () => mark).join(" ");
const guard = (scope, share) => maybe(share, () => `{${condition(scope)}} `);

export function label(scope, share) {
  return maybe((scope.has.labels || scope.has.counts) && share, () => {
    const name = scope.fresh("l");
    scope.labels.push({ path: `${scope.name}.${name}`, isMain: isMain(scope) });
    return `(${name}) `;
  });
}

/** One that `isSure` is always on offer, so that its menu is never empty. */
export function choice(scope, level, isSure = false) {
  const { has } = scope;
  const more = () => text(scope, chance(0.3) ? 1 : 0, false);
  const head = () => speaker(scope) + word(scope) + maybe(0.4, () => ` ${more()}`);
  const bracketed = () => `[${pick(["", ".", ` ${word(scope)}`])}]`;
  const said = weighted(
    [3, head],
    [3, () => `[${head()}]`],
    [has.weave && 2, () => `${head()}${blanks(scope)}${bracketed()} ${more()}`],
    [has.weave && 1.5, () => `[${head()}] ${more()}`],
  );
  const mayGuard = !isSure && (has.weave || has.counts || has.turns);
  const guards = maybe(mayGuard && 0.35, () => guard(scope, 1) + guard(scope, 0.15));
  const sign = marks(isSure || chance(0.35) ? "+" : "*", level);
  const glue = maybe(has.glue && 0.2, () => " <>");
  return `${sign} ${label(scope, 0.3)}${guards}${said}${glue}${tags(scope)}`;
}

function thread(scope) {
  const row = `<- ${call(scope, "thread")}`;
  return [chance(0.2) ? `{${condition(scope)}: ${row}}` : row, ...statements(scope, between(0, 1))];
}

function choicesInConditional(scope) {
  const leave = () => (scope.kind === "tunnel" ? "->->" : divert(scope));
  const body = () => indent([...statements(inner(scope), between(0, 1)), leave()]);
  const branch = () => indent([choice(scope, 1), ...body()]);
  return [
    `{${condition(scope)}:`,
    ...branch(),
    ...maybeRows(0.3, () => ["- else:", ...branch()]),
    "}",
    ...maybeRows(0.3, () => statements(scope, 1)),
  ];
}

function choiceAndBody(outer, level, depth, isSure) {
  const [scope, leaves] = [inner(outer), isMain(outer) && chance(0.25)];
  const head = choice(outer, level, isSure);
  if (leaves && scope.has.diverts && chance(0.5)) return [`${head} ${divert(scope)}`];
  const nested = () => weave(scope, level + (chance(0.15) ? 2 : 1), depth - 1);
  const body = [
    ...statements(scope, pick([0, 1, 1, 2]), chance(0.3) ? 1 : 0),
    ...maybeRows(scope.has.weave && depth && 0.3, nested),
    ...(leaves ? [divert(scope)] : []),
  ];
  return [head, ...indent(body)];
}

function fallback(scope, level) {
  const start = `${marks(pick(["*", "+", "+"]), level)} ${guard(scope, 0.2)}`;
  if (isMain(scope) && chance(0.4)) return [start + divert(scope)];
  return [`${start}->`, ...indent(statements(inner(scope), 1))];
}

export function weave(scope, level, depth) {
  const { has } = scope;
  const rows = [
    ...maybeRows(has.threads && scope.rank < 2 && (level === 1 ? 0.65 : 0.2), () => thread(scope)),
    ...maybeRows(has.choicesInConditionals && 0.6, () => choicesInConditional(scope)),
  ];
  const last = between(0, 2);
  const hasFallback = has.fallbacks && chance(0.6);
  const sureAt = !hasFallback && chance(0.8) && between(0, last);
  const fallbackAt = hasFallback && (chance(0.75) ? last : between(0, last));
  for (let index = 0; index <= last; index++) {
    rows.push(...choiceAndBody(scope, level, depth, index === sureAt));
    if (index === fallbackAt) rows.push(...fallback(scope, level));
  }
  if (level === 1 || chance(0.6)) {
    rows.push(
      `${marks("-", level)} ${label(scope, 0.45)}${maybe(0.7, () => line(scope))}`.trimEnd(),
    );
  }
  return rows;
}
