// What a part of a story may use at the place where it is written.

/** Stand-ins for places, which get their names once the whole story is written. */
export const KNOT = "@K";
export const PLACE = "@P";
export const COUNTED = "@C";

/** What all the scopes of one story share. `has` says which features it may use. */
export function newDraft(has) {
  let count = 0;
  return { has, labels: [], flows: [], fresh: (prefix) => `${prefix}${++count}` };
}

/** A flow calls only those of a higher rank, so that every call comes to an end. */
export function newScope(draft, name, kind, rank = 0, locals = []) {
  return { ...draft, name, kind, rank, locals };
}

/** The scope of a block, whose temps are not used after it. */
export const inner = (scope) => ({ ...scope, locals: [...scope.locals] });

export const isMain = (scope) => scope.kind === "main";
export const mayCall = (scope) => scope.has.functions && scope.rank < 3 && scope.flows.length < 6;
export const indent = (rows) => rows.map((row) => `  ${row}`);
