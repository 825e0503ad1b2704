// Dragging from a row: its dot to link it, or its grip to move it.

import { GripVertical } from "lucide-react";
import type { PointerEvent as Press, ReactNode } from "react";
import { askForSection } from "../dialogs/forms";
import { askForLink } from "../dialogs/pickers";
import { attempt } from "../editing/perform";
import { itemAt } from "../project";
import { type Drag, useCanvas } from "./canvasState";

const LEAST_DRAG = 5;

function targetAt(kind: Drag["kind"], { clientX, clientY }: PointerEvent): Drag["over"] {
  const element = document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>("[data-key]");
  const key = element?.dataset.key;
  if (!element || !key) return null;
  if (kind === "link" || !itemAt(key)?.row) return { key, side: "on" };
  const { top, height } = element.getBoundingClientRect();
  return { key, side: clientY < top + height / 2 ? "before" : "after" };
}

function startDrag(kind: Drag["kind"], key: string, press: Press): void {
  if (press.button !== 0) return;
  const start = { x: press.clientX, y: press.clientY };
  const ended = new AbortController();
  const { signal } = ended;
  const stop = (): void => {
    ended.abort();
    useCanvas.setState({ drag: null });
  };
  const onMove = (event: PointerEvent): void => {
    const end = { x: event.clientX, y: event.clientY };
    if (Math.hypot(end.x - start.x, end.y - start.y) < LEAST_DRAG) return;
    useCanvas.setState({ drag: { kind, start, end, over: targetAt(kind, event) } });
  };
  const onUp = (): void => {
    const { drag } = useCanvas.getState();
    stop();
    if (drag) land(key, drag);
    else if (kind === "link") askForLink(key);
  };
  addEventListener("pointermove", onMove, { signal });
  addEventListener("pointerup", onUp, { signal });
  addEventListener("pointercancel", stop, { signal });
  addEventListener("keydown", (event) => event.key === "Escape" && stop(), { signal });
}

function land(key: string, { kind, over, end }: Drag): void {
  if (!over) {
    const isOnCanvas = document.elementFromPoint(end.x, end.y)?.closest("#canvas");
    if (kind === "link" && isOnCanvas) askForSection(key, end);
  } else if (over.key === key) return;
  else if (kind === "link") attempt({ kind: "link", from: key, to: over.key, how: null });
  else {
    const to = { kind: over.side === "on" ? "start" : over.side, key: over.key } as const;
    attempt({ kind: "move", key, to });
  }
}

export function LinkDot({ from }: { from: string }): ReactNode {
  return (
    <span
      className="link-dot nodrag nopan"
      title="Drag to link"
      onPointerDown={(press) => startDrag("link", from, press)}
    />
  );
}

export function Grip({ row }: { row: string }): ReactNode {
  return (
    <span
      className="grip nodrag nopan"
      title="Drag to move"
      onPointerDown={(press) => startDrag("move", row, press)}
    >
      <GripVertical />
    </span>
  );
}

/** How what is being dragged would land on a card or row. */
export function useLanding(key: string): string | undefined {
  return useCanvas(({ drag }) => (drag?.over?.key === key ? drag.over.side : undefined));
}

export function DragLine(): ReactNode {
  const drag = useCanvas((state) => state.drag);
  if (drag?.kind !== "link") return null;
  const { start, end } = drag;
  return (
    <svg className="drag-line" aria-hidden="true">
      <path
        d={`M${start.x} ${start.y}C${start.x + 60} ${start.y} ${end.x - 60} ${end.y} ${end.x} ${end.y}`}
      />
    </svg>
  );
}
