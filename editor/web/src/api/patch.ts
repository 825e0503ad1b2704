/** Makes a graph from an earlier one and what the server says has changed. */

import type { Graph, GraphPart, GraphReply, Patch, Statement } from "./types";

function rowsOf(part: GraphPart | undefined): Statement[] {
  if (part && "statements" in part) return part.statements;
  return part && "children" in part ? part.children : [];
}

function withRows<T extends GraphPart>(part: T, rows: Statement[]): T {
  if ("statements" in part) return { ...part, statements: rows };
  return "children" in part ? { ...part, children: rows } : part;
}

function shifted<T extends GraphPart>(part: T, file: string, by: number): T {
  const moved = <P extends { file: string; line: number }>(it: P): P =>
    it.file === file ? { ...it, line: it.line + by } : it;
  if (!("line" in part)) return part;
  const layers = "layers" in part ? { layers: part.layers.map(moved) } : {};
  const rows = rowsOf(part).map((row) => shifted(row, file, by));
  return withRows({ ...part, line: moved(part).line, ...layers }, rows);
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
