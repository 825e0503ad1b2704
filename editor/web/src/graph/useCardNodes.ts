// React Flow works through every node that is a new object, so only cards that move get one.

import { useMemo, useRef } from "react";
import type { Shown } from "../project";
import type { CardNode } from "./Card";
import { isOpen } from "./folds";
import type { Boxes } from "./geometry/arrange";

/** More cards than this would only grey the minimap, and slow each frame. It omits the folded ones. */
const MOST_SPECKS = 1000;

export function useCardNodes({ graph }: Shown, boxes: Boxes): CardNode[] {
  const last = useRef<CardNode[]>([]);
  return useMemo(() => {
    const [before, isCrowded] = [last.current, graph.nodes.length > MOST_SPECKS];
    const nodes = graph.nodes.map(({ key: id, isStart, kind }, index): CardNode => {
      const { x = 0, y = 0, width = 0, height = 0 } = boxes.get(id) ?? {};
      const isUnseen = isCrowded && kind === "section" && !isOpen(id);
      const [old, look] = [before[index], isStart ? "start" : isUnseen ? "unseen" : kind];
      const isSame = old?.id === id && old.data.look === look && old.measured?.height === height;
      if (isSame && old.position.x === x && old.position.y === y) return old;
      const sized = { position: { x, y }, width, measured: { width, height }, handles: [] };
      return { id, type: "card", data: { look }, dragHandle: "header, .far-name", ...sized };
    });
    const isSame = nodes.length === before.length && nodes.every((it, at) => it === before[at]);
    last.current = isSame ? before : nodes;
    return last.current;
  }, [graph, boxes]);
}
