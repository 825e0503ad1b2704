/** Makes a graph from an earlier one and what the server says has changed. */

import type { Graph, GraphPart, GraphReply, Layer, Patch, Statement } from "./types";

function rowsOf(part: GraphPart | undefined): Statement[] {
  if (part && "statements" in part) return part.statements;
  return part && "children" in part ? part.children : [];
}

function withRows<T extends GraphPart>(part: T, rows: Statement[]): T {
  if ("statements" in part) return { ...part, statements: rows };
  return "children" in part ? { ...part, children: rows } : part;
}

/** Half of a large graph moves when a line is added, so this copies no more than it must. */
function shifted<T extends GraphPart | Layer>(part: T, file: string, by: number): T {
  const all = <P extends Statement | Layer>(parts: P[]): P[] =>
    parts.length === 0 ? parts : parts.map((it) => shifted(it, file, by));
  const moved: GraphPart | Layer = { ...part };
  if ("line" in moved && moved.file === file) moved.line += by;
  if ("layers" in moved) moved.layers = all(moved.layers);
  if ("statements" in moved) moved.statements = all(moved.statements);
  if ("children" in moved) moved.children = all(moved.children);
  return moved as T;
}

function patched<T extends GraphPart>(old: T[], patches: Patch[]): T[] {
  return patches.flatMap((patch) => {
    if (patch.kind === "keep") {
      const { from, count, by } = patch;
      const kept = old.slice(from, from + count);
      return kept.map((it) => (by !== 0 && "file" in it ? shifted(it, it.file, by) : it));
    }
    const former = patch.from === null ? undefined : old[patch.from];
    return [withRows(patch.part as T, patched(rowsOf(former), patch.rows))];
  });
}

export function completed(reply: GraphReply, old: Graph | undefined): GraphReply {
  const { graph, patch } = reply;
  if (!patch || !old) return reply;
  const nodes = patched(old.nodes, patch.nodes);
  const edges = patched(old.edges, patch.edges);
  const declarations = patched(old.declarations, patch.declarations);
  return { ...reply, graph: { ...graph, nodes, edges, declarations }, patch: null };
}
