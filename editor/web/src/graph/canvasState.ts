// What only the canvas knows: what is folded, measured, or being dragged.

import { create } from "zustand";
import type { Point } from "./geometry/box";
import type { Shape } from "./geometry/estimate";

export interface Drag {
  kind: "link" | "move";
  /** Both in the window. */
  start: Point;
  end: Point;
  over: { key: string; side: "before" | "after" | "on" } | null;
}

interface CanvasState {
  /** The cards, and the blocks of rows, that the writer has opened or folded. */
  opened: ReadonlyMap<string, boolean>;
  /** Of the cards that have been drawn, by `shapeKey`. */
  shapes: ReadonlyMap<string, Shape>;
  hovered: string | null;
  drag: Drag | null;
  /** Where the next new card was asked for, in the window. */
  dropped: Point | null;
  /** A new object for each request. */
  order: { kind: "tidy" | "fit" | "zoomIn" | "zoomOut" } | null;
  followsPlay: boolean;
}

export const useCanvas = create<CanvasState>(() => ({
  opened: new Map(),
  shapes: new Map(),
  hovered: null,
  drag: null,
  dropped: null,
  order: null,
  followsPlay: true,
}));

export function setOpen(keys: string | string[], isOpen: boolean): void {
  const opened = new Map(useCanvas.getState().opened);
  for (const key of [keys].flat()) opened.set(key, isOpen);
  useCanvas.setState({ opened });
}

export function setShape(key: string, shape: Shape): void {
  const { shapes } = useCanvas.getState();
  const print = (it?: Shape): string => JSON.stringify(it && [it.height, ...it.rows]);
  if (print(shapes.get(key)) === print(shape)) return;
  useCanvas.setState({ shapes: new Map(shapes).set(key, shape) });
}

export function order(kind: NonNullable<CanvasState["order"]>["kind"]): void {
  useCanvas.setState({ order: { kind } });
}

export function focusCanvas(): void {
  document.getElementById("canvas")?.focus({ preventScroll: true });
}
