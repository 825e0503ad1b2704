import { ChevronDown, ChevronRight, CornerDownRight } from "lucide-react";
import { memo, type ReactNode } from "react";
import type { Statement } from "../api";

import { editRow } from "../editing/draft";
import { follow } from "../editing/navigate";
import { jointOf, partGap } from "../editing/piece";
import { select } from "../project";
import { Slips } from "../spelling/Slips";
import { useEditor } from "../store";
import { Grip, LinkDot, useLanding } from "./drag";
import { canFold, toggleFold } from "./folds";
import { INDENT } from "./geometry/estimate";
import { Conditions, Coverage, FoldedTroubles, LayerTags, Troubles } from "./marks";
import { countRows, type Item } from "./outline";

const LINKABLE: Statement["kind"][] = ["line", "choice", "jump", "call", "offer", "set", "do"];

export const canLink = (row: Statement): boolean =>
  (LINKABLE.includes(row.kind) || (row.kind === "pick" && row.children.length === 0)) &&
  row.standing !== "removed";

export const Row = memo(function Row(props: { item: Item; isFolded: boolean }): ReactNode {
  const { item, isFolded } = props;
  const { key, row, depth } = item;
  const isSelected = useEditor((state) => state.selection === key);
  const isLit = useEditor((state) => state.lit === key);
  const landing = useLanding(key);
  if (!row) return null;
  const hasWords = row.kind === "line" || row.kind === "choice";
  return (
    // biome-ignore lint/a11y: the canvas holds the focus, and takes the keys.
    <div
      id={`item-${key}`}
      role="treeitem"
      aria-level={depth + 2}
      aria-selected={isSelected}
      aria-expanded={canFold(item) ? !isFolded : undefined}
      aria-current={isLit ? "step" : undefined}
      aria-description={row.standing === "own" ? row.kind : `${row.standing} ${row.kind}`}
      className={`row ${hasWords ? row.kind : "code"}`}
      data-key={key}
      data-depth={depth}
      data-standing={row.standing}
      data-landing={landing}
      onClick={() => select(key)}
      onDoubleClick={() => editRow(item)}
    >
      {row.standing !== "removed" && <Grip row={key} />}
      <span className="guides" style={{ width: depth * INDENT }} />
      <div className="body">
        {row.note && (
          <div className="note" dir="auto">
            {row.note}
          </div>
        )}
        <Words row={row} />
        <div className="details">
          {canFold(item) && (
            <button
              type="button"
              className="chip block nodrag"
              tabIndex={-1}
              title={isFolded ? "Unfold" : "Fold"}
              onClick={() => toggleFold(item)}
              onDoubleClick={(event) => event.stopPropagation()}
            >
              {isFolded ? <ChevronRight /> : <ChevronDown />}
              {countRows(row.children)} rows
              {isFolded && <FoldedTroubles block={row.children} />}
            </button>
          )}
          <Conditions of={row} />
          {hasWords && row.target && (
            <button
              type="button"
              className="chip target"
              tabIndex={-1}
              title={`Go to ${row.target}`}
              onClick={(event) => {
                event.stopPropagation();
                follow(item);
              }}
            >
              <CornerDownRight />
              <bdi>{row.target}</bdi>
            </button>
          )}
          <LayerTags layers={row.layers} />
          <Troubles of={row} />
          {hasWords && row.standing !== "removed" && <Slips row={row} />}
        </div>
      </div>
      {hasWords && row.standing !== "removed" && <Coverage of={key} />}
      {canLink(row) && <LinkDot from={key} />}
    </div>
  );
});

export function Words({ row }: { row: Statement }): ReactNode {
  if (row.kind !== "line" && row.kind !== "choice") {
    return <code className={`words ${row.kind}`}>{row.text}</code>;
  }
  const isNarration = row.kind === "line" && !row.speaker && !row.isPiece;
  const { gap, words } = partGap(row.isPiece ? row.text : "");
  // The speaker is isolated, so the words alone decide which way the row runs.
  return (
    <div className={isNarration ? "words narration" : "words"} dir="auto">
      {row.speaker && <bdi className="speaker">{row.speaker}</bdi>}
      {row.speaker && " "}
      {row.isPiece && (
        <bdi
          className="joint"
          title={`Added to the line before, ${gap ? "after a" : "with no"} space`}
        >
          {jointOf(gap)}
        </bdi>
      )}
      {row.direction && <bdi className="direction">({row.direction})</bdi>}
      {row.direction && " "}
      {withoutEscapes(row.isPiece ? words : row.text)}
    </div>
  );
}

/** A mark that a backslash makes plain is shown as the player will see it. */
function withoutEscapes(text: string): ReactNode[] {
  return text.split(/\\([{<\\])/).map((piece, index) =>
    index % 2 ? (
      // biome-ignore lint/suspicious/noArrayIndexKey: a piece has no state.
      <span key={index} className="plain" title="Plain text, not code">
        {piece}
      </span>
    ) : (
      piece
    ),
  );
}
