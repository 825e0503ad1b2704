import type { Node as FlowNode, NodeProps } from "@xyflow/react";
import { ArrowUpRight, ChevronDown, ChevronRight, Package, Plus, Shuffle } from "lucide-react";
import { memo, type ReactNode, useLayoutEffect, useRef } from "react";
import type { Node } from "../api";
import { open } from "../editing/commands";
import { addRow } from "../editing/draft";
import { type Draft, useDraft } from "../editing/draftState";
import { select, useProject } from "../project";
import { useEditor } from "../store";
import { setOpen, setShape, useCanvas } from "./canvasState";
import { LinkDot, useLanding } from "./drag";
import { foldedIn, isOpen as isCardOpen, rowsInSight, shapeKey, unfoldTo } from "./folds";
import { INDENT, type Span } from "./geometry/estimate";
import { Members } from "./Members";
import { Conditions, FoldedTroubles, LayerTags, Troubles } from "./marks";
import { holdsRows, type Item, isWithin, itemsOf } from "./outline";
import { Ports } from "./Ports";
import { Row } from "./Row";

export type CardNode = FlowNode<{ look: string }, "card">;

/** Stands for the row that is being typed, among a card's spans. */
export const GAP = " gap";

/** A row that is added at the end goes above one of these. */
const CLOSERS: unknown[] = ["jump", "return", "end"];

const KINDS = {
  section: "Section",
  onEnd: "Block",
  use: "Used module",
  pool: "Pool",
  outside: "Outside",
};

export const Card = memo(
  function Card({ id }: NodeProps<CardNode>): ReactNode {
    const item = useProject((state) => state.shown?.items.get(id));
    return item && <Contents item={item} />;
  },
  (before, after) => before.id === after.id,
);

function Contents({ item }: { item: Item }): ReactNode {
  const { node } = item;
  // What is folded follows from these two.
  useProject((state) => state.shown?.isLarge);
  useCanvas((state) => state.opened);
  const [isOpen, shape] = [isCardOpen(node.key), shapeKey(node)];
  const isSelected = useEditor((state) => state.selection === node.key);
  const holdsLit = useHoldsLit(node);
  const landing = useLanding(node.key);
  const place = useDraft(({ draft }) => (draft?.card === node.key ? draft.place : null));
  const element = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    const card = element.current;
    if (!card) return;
    const measure = (): void => {
      const rows = new Map<string, Span>();
      for (const it of card.querySelectorAll<HTMLElement>("[data-key], .gap")) {
        const indent = Number(it.dataset.depth ?? 0) * INDENT;
        rows.set(it.dataset.key ?? GAP, { top: it.offsetTop, height: it.offsetHeight, indent });
      }
      setShape(shape, { height: card.offsetHeight, rows });
    };
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(card);
    return () => observer.disconnect();
  });

  return (
    <div
      ref={element}
      role="tree"
      aria-label={`${KINDS[node.kind]} ${node.name}`}
      className={`card ${node.kind}`}
      data-key={node.key}
      data-standing={node.standing}
      data-selected={isSelected || undefined}
      data-lit={holdsLit || undefined}
      data-landing={landing}
    >
      <Header item={item} isOpen={isOpen} isSelected={isSelected} />
      {isOpen && node.kind === "use" && <Ports node={node} />}
      {isOpen && node.members && <Members node={node} members={node.members} />}
      {isOpen && holdsRows(node) && <Rows card={item} place={place} />}
      <div className="far-name" aria-hidden="true">
        <bdi>{node.name.replaceAll("_", " ")}</bdi>
      </div>
    </div>
  );
}

function useHoldsLit(node: Node): boolean {
  return useEditor(({ lit }) => {
    if (lit === null) return false;
    if (node.kind === "use" && isWithin(lit, node)) return true;
    return lit === node.key || itemsOf(node).rows.some((it) => it.key === lit);
  });
}

function Header(props: { item: Item; isOpen: boolean; isSelected: boolean }): ReactNode {
  const { item, isOpen } = props;
  const { node } = item;
  return (
    <header
      id={`item-${node.key}`}
      role="treeitem"
      aria-selected={props.isSelected}
      aria-expanded={isOpen}
      onClick={() => select(node.key)}
      onDoubleClick={() => open(item)}
    >
      <div className="title">
        {node.kind !== "outside" && (
          <button
            type="button"
            className="quiet fold nodrag"
            tabIndex={-1}
            aria-label={isOpen ? "Fold" : "Unfold"}
            onClick={() => setOpen(node.key, !isOpen)}
            onDoubleClick={(event) => event.stopPropagation()}
          >
            {isOpen ? <ChevronDown /> : <ChevronRight />}
          </button>
        )}
        {node.kind === "use" && <Package />}
        {node.kind === "pool" && <Shuffle />}
        <bdi className="name" title={node.name}>
          {node.name}
          {node.kind === "section" && node.parameters && <code>({node.parameters})</code>}
        </bdi>
        {node.gives && (
          <code className="chip" title={`It gives a value of the type ${node.gives}`}>
            → {node.gives}
          </code>
        )}
        {node.members && (
          <span className="muted count">pool of {node.members.count.toLocaleString("en")}</span>
        )}
        {node.isStart && <span className="chip start">begins here</span>}
        {node.standing === "inherited" && holdsRows(node) && <InheritedFrom />}
        {!isOpen && holdsRows(node) && (
          <span className="muted count">{itemsOf(node).rows.length}</span>
        )}
        {!isOpen && <FoldedTroubles block={node.statements} />}
        {node.opens && (
          <button
            type="button"
            className="quiet enter nodrag"
            tabIndex={-1}
            aria-label={`Open ${node.name}`}
            onClick={() => open(item)}
          >
            Open <ArrowUpRight />
          </button>
        )}
      </div>
      <div className="details">
        <Conditions of={node} />
        {node.kind !== "use" && <LayerTags layers={node.layers} />}
        {node.kind !== "outside" && <Troubles of={node} />}
      </div>
      {(node.kind === "section" || node.kind === "pool") && <LinkDot from={node.key} />}
    </header>
  );
}

function InheritedFrom(): ReactNode {
  const module = useProject((state) => state.shown?.graph.module);
  return <span className="origin">from {module}</span>;
}

function Rows({ card, place }: { card: Item; place: Draft["place"] | null }): ReactNode {
  const [rows, folded] = [rowsInSight(card.node), foldedIn(card.node)];
  const shown: ReactNode[] = rows.map((it) => (
    <Row key={it.key} item={it} isFolded={folded.has(it.key)} />
  ));
  const anchor =
    place?.key === card.key ? card : itemsOf(card.node).rows.find((it) => it.key === place?.key);
  const isInside = place?.kind === "start" || place?.kind === "end";
  useLayoutEffect(() => void (anchor && unfoldTo(anchor, isInside)));
  if (place && anchor) {
    const index = rows.indexOf(anchor);
    const beyond = rows.findIndex((it, at) => at > index && it.depth <= anchor.depth);
    const past = beyond < 0 ? rows.length : beyond;
    const last = rows[past - 1];
    const isClosed =
      last?.parent === anchor && CLOSERS.includes(last.row?.kind) && !last.row?.condition;
    const end = past - Number(isClosed);
    const at = { over: index, before: index, start: index + 1, after: past, end }[place.kind];
    const depth = anchor.depth + Number(isInside);
    shown.splice(at, Number(place.kind === "over"), <Gap key={GAP} depth={depth} />);
  }
  return (
    <div className="rows">
      {shown}
      <div className="adders nodrag nopan" data-always={(rows.length === 0 && !place) || undefined}>
        {(["line", "choice", "code"] as const).map((kind) => (
          <button
            key={kind}
            type="button"
            tabIndex={-1}
            aria-label={`Add ${kind}`}
            onClick={() => addRow(card, kind, "end")}
          >
            <Plus /> {kind}
          </button>
        ))}
      </div>
    </div>
  );
}

function Gap({ depth }: { depth: number }): ReactNode {
  const height = useDraft((state) => state.height);
  return <div className="gap" data-depth={depth} style={{ height }} />;
}
