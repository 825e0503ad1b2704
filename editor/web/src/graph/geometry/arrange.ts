// Where cards go.

import dagre from "@dagrejs/dagre";
import type { Edge } from "../../api/types";
import { type Box, bottom, columns, overlap, type Point, right } from "./box";

const COLUMN_GAP = 84;
const ROW_GAP = 36;
const LEAST_GAP = 16;
/** Past these, dagre takes seconds, and its picture is no clearer than a table. */
const MOST_CARDS = 150;
const MOST_LINKS = 400;
/** A picture that is taller than this, and than it is wide, is spread out sideways. */
const MOST_HEIGHT = 3000;

export type Boxes = ReadonlyMap<string, Box>;

/** Lays cards out afresh, so that play runs from left to right. The first card leads. */
export function arrange(boxes: Boxes, edges: Edge[]): Map<string, Point> {
  if (boxes.size > MOST_CARDS || edges.length > MOST_LINKS) return inColumns(boxes);
  const graph = new dagre.graphlib.Graph();
  // The more arrows, the more lanes they need between the columns.
  const ranksep = COLUMN_GAP + Math.min(Math.max(edges.length - 12, 0) * 2, 70);
  graph.setGraph({ rankdir: "LR", ranksep, nodesep: ROW_GAP, edgesep: 10 });
  for (const [key, { width, height }] of boxes) graph.setNode(key, { width, height });
  // Ranking only by the links that take play further from the start keeps a talk that loops
  // through its hubs from being strung out in one long row.
  const depths = depthsOf(boxes, edges);
  for (const { from, to } of edges) {
    if ((depths.get(from) ?? 0) < (depths.get(to) ?? 0)) graph.setEdge(from, to, {});
  }
  dagre.layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  if (height > Math.max(width, MOST_HEIGHT)) return sideBySide(boxes, depths, ranksep);
  return new Map(
    [...boxes].map(([key, { width, height }]) => {
      const { x, y } = graph.node(key);
      return [key, { x: Math.round(x - width / 2), y: Math.round(y - height / 2) }];
    }),
  );
}

/** How many links lead to each card from the one that starts its part, in the order met. */
function depthsOf(boxes: Boxes, edges: Edge[]): Map<string, number> {
  const depths = new Map<string, number>();
  for (const root of boxes.keys()) {
    if (depths.has(root)) continue;
    depths.set(root, 0);
    const queue = [root];
    for (const key of queue) {
      for (const { from, to } of edges) {
        if (from !== key || depths.has(to)) continue;
        depths.set(to, (depths.get(key) ?? 0) + 1);
        queue.push(to);
      }
    }
  }
  return depths;
}

/** Hangs columns from one line, in the order of play. Only cards of one depth share a column. */
function sideBySide(boxes: Boxes, depths: Map<string, number>, gap: number): Map<string, Point> {
  const area = [...boxes.values()].reduce((sum, it) => sum + (it.width + gap) * it.height, 0);
  const tallest = Math.sqrt(area / 2);
  const places = new Map<string, Point>();
  const column = { x: 0, y: 0, width: 0, depth: 0 };
  for (const [key, depth] of depths) {
    const { width = 0, height = 0 } = boxes.get(key) ?? {};
    if (column.y > 0 && (depth !== column.depth || column.y + height > tallest)) {
      Object.assign(column, { x: column.x + column.width + gap, y: 0, width: 0, depth });
    }
    places.set(key, { x: column.x, y: column.y });
    column.y += height + ROW_GAP;
    column.width = Math.max(column.width, width);
  }
  return places;
}

function inColumns(boxes: Boxes): Map<string, Point> {
  const perColumn = Math.ceil(Math.sqrt(boxes.size * 3));
  const next = { x: 0, y: 0 };
  const places = new Map<string, Point>();
  for (const [key, box] of boxes) {
    places.set(key, { ...next });
    next.y += box.height + ROW_GAP;
    if (places.size % perColumn === 0) Object.assign(next, { x: next.x + 424, y: 0 });
  }
  return places;
}

/** A free place for a new card: beside the one that leads to it, or else under the others. */
export function freePlace(box: Box, beside: Box | undefined, others: Box[]): Point {
  const first = others[0] ?? { x: 0, y: 0 };
  const wish = beside ? { x: right(beside) + COLUMN_GAP, y: beside.y } : first;
  const sorted = others.toSorted(byTop);
  const { x, y } = slideDown({ ...box, x: wish.x, y: wish.y }, sorted, ROW_GAP);
  return { x, y };
}

/** Pushes cards down just enough that none covers another, as one grows or is dropped. */
export function separate(boxes: Box[]): void {
  for (const { cards } of columns(boxes, LEAST_GAP)) {
    let near: Box[] = [];
    for (const box of cards.sort(byTop)) {
      near = near.filter((it) => bottom(it) + LEAST_GAP > box.y).sort(byTop);
      if (near.length > 0) box.y = slideDown(box, near, LEAST_GAP).y;
      near.push(box);
    }
  }
}

const byTop = (a: Box, b: Box): number => a.y - b.y;

function slideDown(box: Box, fromTheTop: Box[], gap: number): Box {
  const moved = { ...box };
  for (const other of fromTheTop) if (overlap(moved, other, gap)) moved.y = bottom(other) + gap;
  return moved;
}
