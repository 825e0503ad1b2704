import { type ReactNode, useMemo } from "react";
import { reveal, type Shown } from "../project";
import { useEditor } from "../store";
import { useCanvas } from "./canvasState";
import { HEADER_HEIGHT } from "./geometry/estimate";
import { type End, route } from "./geometry/route";
import { outermost } from "./outline";
import type { Picture } from "./useBoxes";

/** With more links than this, only those of the card in hand are drawn. */
const MOST_ARROWS = 400;

type Props = { shown: Shown } & Pick<Picture, "boxes" | "shapeOf">;

export function Arrows({ shown, boxes, shapeOf }: Props): ReactNode {
  const selection = useEditor((state) => state.selection);
  const hovered = useCanvas((state) => state.hovered);
  const inHand = hovered ?? shown.items.get(selection ?? "")?.node.key;
  const only = shown.graph.edges.length > MOST_ARROWS ? inHand : null;

  const arrows = useMemo(() => {
    const cards = [...boxes.values()];
    const keys = [...boxes.keys()];
    const endOf = (card: string, row: string): End | undefined => {
      const [box, node] = [boxes.get(card), shown.items.get(card)?.node];
      const spans = node && shapeOf(node).rows;
      const item = shown.rows.get(card)?.find((it) => it.key === row);
      // A row in a folded block is stood in for by the head of that block.
      const span = spans?.get(row) ?? (item && spans?.get(outermost(item).key));
      return box && { box, y: box.y + (span ? span.top + 12.5 : HEADER_HEIGHT / 2) };
    };
    const edges = shown.graph.edges.filter(
      (it) => only === null || it.from === only || it.to === only,
    );
    return edges.slice(0, MOST_ARROWS).flatMap((edge) => {
      const [from, to] = [endOf(edge.from, edge.statement), endOf(edge.to, edge.target)];
      if (!from || !to || edge.standing === "removed") return [];
      const isBack = to.box.x < from.box.x - 24;
      return { edge, isBack, ...route(from, to, cards, keys.indexOf(edge.to)) };
    });
  }, [shown, boxes, shapeOf, only]);

  const isActive = ({ edge }: (typeof arrows)[number]): boolean =>
    edge.from === inHand || edge.to === inHand || edge.statement === selection;
  return (
    <svg className="arrows" aria-hidden="true">
      {arrows
        .toSorted((a, b) => Number(isActive(a)) - Number(isActive(b)))
        .map((arrow) => (
          // biome-ignore lint/a11y/noStaticElementInteractions: its row takes the keys.
          <g
            key={arrow.edge.key}
            className={`arrow ${arrow.edge.kind}`}
            data-back={arrow.isBack || undefined}
            data-active={isActive(arrow) || undefined}
            onClick={() => {
              const { statement, from } = arrow.edge;
              reveal(shown.items.has(statement) ? statement : from);
            }}
          >
            <title>{arrow.edge.label ?? arrow.edge.target}</title>
            <path className="halo" d={arrow.line} />
            <path className="line" d={arrow.line} />
            <path className="tip" d={arrow.head} />
            <circle className="tip" cx={arrow.start.x} cy={arrow.start.y} r={3.5} />
          </g>
        ))}
    </svg>
  );
}
