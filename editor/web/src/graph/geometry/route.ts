// The course of an arrow. It leaves on the side that faces its target, and passes between cards.

import { type Box, bottom, columns, type Point, right } from "./box";

const CLEARANCE = 9;
const LANE = 6;
const ARROW = 7;
const CORNER = 14;

export interface End {
  box: Box;
  y: number;
}

export interface Route {
  line: string;
  head: string;
  start: Point;
  end: Point;
}

/** `lane` keeps apart arrows that share a gap. Those with one target share a lane, and so merge. */
export function route(from: End, to: End, cards: Box[], lane: number): Route {
  const isAhead = to.box.x > right(from.box) + 24;
  const isBehind = right(to.box) + 24 < from.box.x;
  const start = { x: isBehind ? from.box.x : right(from.box), y: from.y };
  const end = { x: isAhead ? to.box.x : right(to.box), y: to.y };
  const heading = isAhead ? 1 : -1;
  const tail = { x: end.x - heading * ARROW, y: end.y };
  const head = `M${end.x} ${end.y}L${tail.x} ${end.y - 4.5}v9z`;
  if (!isAhead && !isBehind) {
    const x = Math.max(start.x, end.x) + 16 + (lane % 4) * LANE;
    return { line: rounded([start, { x, y: start.y }, { x, y: end.y }, tail]), head, start, end };
  }

  const [west, east] = isAhead ? [start, tail] : [tail, start];
  const between = cards.filter((it) => it.x > west.x && right(it) < east.x);
  const points = [west];
  let at = west;
  for (const column of [...columns(between, 2 * CLEARANCE), null]) {
    const nextX = column?.x ?? east.x;
    const y = column ? passage(column.cards, at.y, east.y, lane) : east.y;
    // Turn in the gutter before the column, each lane at its own distance.
    const x = nextX - Math.min(nextX - at.x, 150) * (0.16 + ((lane * 4) % 9) * 0.055);
    if (y !== at.y) points.push({ x, y: at.y }, { x, y });
    at = { x: column?.right ?? east.x, y };
  }
  return { line: rounded([...points, east]), head, start, end };
}

/** The height at which to cross a column, with the least detour on the way from `y` to `goal`. */
function passage(cards: Box[], y: number, goal: number, lane: number): number {
  const isFree = (at: number): boolean =>
    cards.every((it) => at <= it.y - CLEARANCE || at >= bottom(it) + CLEARANCE);
  const margin = CLEARANCE + (lane % 4) * LANE;
  const skirts = cards.flatMap((it) => [it.y - margin, bottom(it) + margin]);
  const detour = (at: number): number => Math.round(Math.abs(at - y) + Math.abs(at - goal));
  return [goal, y, ...skirts].filter(isFree).sort((a, b) => detour(a) - detour(b))[0] ?? y;
}

function rounded(points: Point[]): string {
  const toward = (from: Point, to: Point): string => {
    const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
    const part = Math.min(CORNER / length, 0.5);
    return `${from.x + (to.x - from.x) * part} ${from.y + (to.y - from.y) * part}`;
  };
  const steps = points.map((at, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    if (!before || !after) return `${before ? "L" : "M"}${at.x} ${at.y}`;
    return `L${toward(at, before)}Q${at.x} ${at.y} ${toward(at, after)}`;
  });
  return steps.join("");
}
