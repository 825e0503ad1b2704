// A card stays where it was first put, for as long as the page is open, unless it is moved.

import { useReactFlow } from "@xyflow/react";
import { useCallback, useEffect, useMemo, useRef, useState } from "react";
import { api, type Graph, type Node } from "../api";
import { complain } from "../editing/perform";
import { refresh, type Shown, viewKey } from "../project";
import { useCanvas } from "./canvasState";
import { foldedIn, isOpen, shapeKey } from "./folds";
import { arrange, type Boxes, freePlace, separate } from "./geometry/arrange";
import type { Box, Point } from "./geometry/box";
import { estimate, FOLDED, type Shape, widthOf } from "./geometry/estimate";

/** By view, then by card. */
const firstPlaces = new Map<string, Map<string, Point>>();

const guesses = new WeakMap<Node, { key: string; shape: Shape }>();

function guess(node: Node): Shape {
  if (!isOpen(node.key)) return FOLDED;
  const [key, known] = [shapeKey(node), guesses.get(node)];
  const shape = known?.key === key ? known.shape : estimate(node, foldedIn(node));
  guesses.set(node, { key, shape });
  return shape;
}

export interface Picture {
  boxes: Boxes;
  /** As it was last drawn, or else a guess. */
  shapeOf: (node: Node) => Shape;
  /** Shows a card at a point, while it is dragged. */
  hold: (card: string, at: Point) => void;
  drop: (card: string, at: Point) => void;
  tidy: () => Promise<void>;
}

export function useBoxes(shown: Shown): Picture {
  const { graph, positions } = shown;
  const opened = useCanvas((state) => state.opened);
  const measured = useCanvas((state) => state.shapes);
  const [held, setHeld] = useState<{ card: string; at: Point } | null>(null);
  const [tidied, setTidied] = useState(0);
  const landed = useRef<Node>(null);
  const view = viewKey(graph.view);

  // biome-ignore lint/correctness/useExhaustiveDependencies: what is folded follows from these.
  const shapeOf = useCallback(
    (node: Node) => measured.get(shapeKey(node)) ?? guess(node),
    [shown, opened, measured],
  );

  const { screenToFlowPosition } = useReactFlow();
  // biome-ignore lint/correctness/useExhaustiveDependencies: tidying empties `firstPlaces`.
  const boxes = useMemo(() => {
    const boxOf = (node: Node, at?: Point): Box => {
      const { height } = shapeOf(node);
      return { x: at?.x ?? 0, y: at?.y ?? 0, width: widthOf(node), height };
    };
    const places =
      firstPlaces.get(view) ??
      arrange(new Map(leadersFirst(graph).map((it) => [it.key, boxOf(it)])), graph.edges);
    firstPlaces.set(view, places);

    const [placed, fresh] = [new Map<string, Box>(), [] as Node[]];
    for (const node of graph.nodes) {
      const saved = Object.hasOwn(positions, node.layoutId) ? positions[node.layoutId] : undefined;
      const at = held?.card === node.key ? held.at : (saved ?? places.get(node.key));
      if (at) placed.set(node.key, boxOf(node, at));
      else fresh.push(node);
    }
    const gone = fresh.length > 0 ? [...places.keys()].filter((key) => !placed.has(key)) : [];
    for (const node of fresh) {
      const { dropped } = useCanvas.getState();
      const linked = graph.edges.find((it) => it.to === node.key && placed.has(it.from));
      // One card gone and one come is a card renamed.
      const vacated = fresh.length === 1 && gone.length === 1 ? places.get(gone[0] ?? "") : null;
      const at = dropped
        ? screenToFlowPosition(dropped)
        : (vacated ?? freePlace(boxOf(node), placed.get(linked?.from ?? ""), [...placed.values()]));
      if (dropped) landed.current = node;
      places.set(node.key, at);
      placed.set(node.key, boxOf(node, at));
    }
    for (const key of gone) places.delete(key);
    const dragged = held && structuredClone(placed.get(held.card));
    separate([...placed.values()]);
    return dragged ? placed.set(held.card, dragged) : placed;
  }, [shapeOf, held, tidied]);

  const save = (moves: Record<string, Point | null>): Promise<void> =>
    api.moveNodes(graph.module, moves).then(refresh, complain);

  // A card that was asked for at a point counts as moved there.
  useEffect(() => {
    const node = landed.current;
    const at = node && firstPlaces.get(view)?.get(node.key);
    landed.current = null;
    if (!at) return;
    useCanvas.setState({ dropped: null });
    void save({ [node.layoutId]: rounded(at) });
  });

  return {
    boxes,
    shapeOf,
    hold: (card, at) => setHeld({ card, at }),
    drop(card, at) {
      const id = shown.items.get(card)?.node.layoutId;
      const moves = id ? { [id]: rounded(at) } : {};
      void save(moves).then(() => setHeld((now) => (now?.card === card ? null : now)));
    },
    async tidy() {
      const moved = graph.nodes.filter((it) => Object.hasOwn(positions, it.layoutId));
      if (moved.length > 0) await save(Object.fromEntries(moved.map((it) => [it.layoutId, null])));
      firstPlaces.delete(view);
      setTidied((count) => count + 1);
    },
  };
}

/** Where play comes in from outside, then the start, then the rest. */
function leadersFirst({ nodes, edges }: Graph): Node[] {
  const leads = ({ kind, key }: Node): boolean =>
    kind === "outside" && edges.some((it) => it.from === key);
  const rank = (node: Node): number => (leads(node) ? 2 : Number(node.isStart));
  return nodes.toSorted((a, b) => rank(b) - rank(a));
}

const rounded = ({ x, y }: Point): Point => ({ x: Math.round(x), y: Math.round(y) });
