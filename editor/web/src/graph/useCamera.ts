// Pans and zooms: to a first sight of a view, and to whatever is sought.

import { useReactFlow, useViewportStore, type Viewport } from "@xyflow/react";
import { useEffect, useRef } from "react";
import { type Shown, seek, useProject, viewKey } from "../project";
import { useCanvas } from "./canvasState";
import { shapeKey, unfoldTo } from "./folds";
import { type Box, bottom, right } from "./geometry/box";
import { HEADER_HEIGHT } from "./geometry/estimate";
import type { Picture } from "./useBoxes";

const MARGIN = 36;
const TOOLBAR = 30;
const LEGIBLE = 0.75;

export const viewports = new Map<string, Viewport>();

/** `gap` is where a row is being typed, which is kept in sight. */
export function useCamera(shown: Shown, picture: Picture, gap: Box | null): void {
  const flow = useReactFlow();
  const width = useViewportStore((state) => state.width);
  const height = useViewportStore((state) => state.height);
  const sought = useProject((state) => state.sought);
  const order = useCanvas((state) => state.order);
  const view = viewKey(shown.graph.view);
  const framed = useRef<string>(null);
  const wantsFrame = useRef(false);

  function frame(leastZoom: number): void {
    const boxes = [...picture.boxes.values()];
    const least = (of: (box: Box) => number): number =>
      boxes.reduce((it, box) => Math.min(it, of(box)), boxes[0] ? Infinity : 0);
    const [x, y] = [least((it) => it.x), least((it) => it.y)];
    const [wide, tall] = [-least((it) => -right(it)) - x, -least((it) => -bottom(it)) - y];
    const room = height - TOOLBAR;
    const fitting = Math.min(1, (width - 2 * MARGIN) / wide, (room - 2 * MARGIN) / tall);
    const zoom = Math.max(fitting, leastZoom);
    const start = picture.boxes.get(shown.graph.nodes.find((it) => it.isStart)?.key ?? "");
    const centred = (room - tall * zoom) / 2 - y * zoom;
    const atStart = start && Math.max(MARGIN, (height - start.height * zoom) / 2) - start.y * zoom;
    void flow.setViewport({
      x: Math.max(MARGIN, (width - wide * zoom) / 2) - x * zoom,
      y: Math.min(tall * zoom < height ? centred : (atStart ?? MARGIN - y * zoom), 90 - y * zoom),
      zoom,
    });
  }

  function bringIntoSight(box: Box): void {
    const now = flow.getViewport();
    const zoom = now.zoom < 0.6 ? 0.9 : now.zoom;
    const along = (offset: number, from: number, size: number, room: number): number => {
      const [near, far] = [offset + from * zoom, offset + (from + size) * zoom];
      const isLost = zoom !== now.zoom || far < 0 || near > room;
      if (isLost) return room / 2 - (from + size / 2) * zoom;
      if (near < 8) return offset + MARGIN - near;
      return far > room - MARGIN ? offset - (far - room + 2 * MARGIN) : offset;
    };
    const [x, y] = [along(now.x, box.x, box.width, width), along(now.y, box.y, box.height, height)];
    if (x !== now.x || y !== now.y || zoom !== now.zoom) void flow.setViewport({ x, y, zoom });
  }

  useEffect(() => {
    if (width === 0) return;
    if (framed.current !== view || wantsFrame.current) {
      const left = wantsFrame.current ? undefined : viewports.get(view);
      [framed.current, wantsFrame.current] = [view, false];
      if (left) void flow.setViewport(left);
      else frame(LEGIBLE);
    }
    if (sought === null) return;
    const item = shown.items.get(sought);
    const box = item && picture.boxes.get(item.node.key);
    if (!box) return seek(null);
    if (unfoldTo(item)) return;
    const shape = picture.shapeOf(item.node);
    const span = shape.rows.get(sought);
    const head = Math.max(HEADER_HEIGHT, Math.min(box.height, 240));
    bringIntoSight({ ...box, y: box.y + (span?.top ?? 0), height: span?.height ?? head });
    // A guess may be far out in a long card, so the search goes on until that has been drawn.
    if (shape === useCanvas.getState().shapes.get(shapeKey(item.node))) seek(null);
  });

  // biome-ignore lint/correctness/useExhaustiveDependencies: only a move of the gap moves the camera.
  useEffect(() => {
    if (gap) bringIntoSight(gap);
  }, [gap?.x, gap?.y, gap?.height]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: each order is carried out once.
  useEffect(() => {
    if (!order) return;
    if (order.kind === "fit") frame(leastZoom(shown));
    else if (order.kind === "tidy") {
      void picture.tidy().then(() => {
        wantsFrame.current = true;
      });
    } else void flow[order.kind]();
    useCanvas.setState({ order: null });
  }, [order]);
}

/** Far enough out to see a module whole, but never thousands of cards at once. */
export const leastZoom = (shown: Shown): number => (shown.graph.nodes.length > 300 ? 0.3 : 0.02);
