// The small signs on cards and rows.

import {
  Check,
  CircleDashed,
  CircleX,
  Lock,
  type LucideIcon,
  Minus,
  Pencil,
  Plus,
  Repeat,
  Shuffle,
  TriangleAlert,
  Undo2,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Action, Layer, Node, OnceMark, Statement } from "../api";
import { attempt } from "../editing/perform";
import { placeOf, useProject } from "../project";
import { showSource, useEditor } from "../store";

/** Messages in the tooltip of a fold. */
const MOST_TOLD = 5;

export const ACTIONS: Record<Action, [LucideIcon, string]> = {
  reword: [Pencil, "reworded"],
  replace: [Pencil, "replaced"],
  guard: [Pencil, "guarded"],
  redirect: [Pencil, "redirected"],
  before: [Plus, "added"],
  after: [Plus, "added"],
  extend: [Plus, "added"],
  remove: [Minus, "removed"],
};

export const onceLabel = ({ shown, per }: OnceMark): string =>
  `once${shown ? " shown" : ""}${per ? ` per ${per}` : ""}`;

export function Conditions({ of }: { of: Node | Statement }): ReactNode {
  const { each = null, needs = null } = "children" in of ? of : {};
  // Yarn's editor writes a place on every node, which means nothing to this graph.
  const shown = "children" in of ? of.data : of.data.filter((it) => it.key !== "position");
  const data = shown.map(({ key, value }) => (value ? `#${key}: ${value}` : `#${key}`));
  return (
    <>
      {"pools" in of &&
        of.pools.map((pool) => (
          <span key={pool} className="chip pool">
            <Shuffle /> in {pool}
          </span>
        ))}
      {each && (
        <code className="chip condition">
          <Repeat /> for {each}
        </code>
      )}
      {of.condition && <code className="chip condition">if {of.condition}</code>}
      {needs && (
        <code className="chip condition">
          <Lock /> needs {needs}
        </code>
      )}
      {of.once && <span className="chip once">{onceLabel(of.once)}</span>}
      {[...of.flags, ...data].map((it) => (
        <span key={it} className="chip">
          {it}
        </span>
      ))}
    </>
  );
}

export function LayerTags({ layers }: { layers: Layer[] }): ReactNode {
  return layers.map((layer) => {
    const [Icon, done] = ACTIONS[layer.action];
    return (
      <span key={layer.key} className={`chip layer ${layer.action}`} title={layer.detail ?? done}>
        <Icon />
        <span>
          {done} by {layer.module}
          {layer.isPatch && " (patch)"}
          {layer.action === "guard" && <code> if {layer.detail}</code>}
        </span>
        {layer.isStale && <StaleMark layer={layer} />}
        {layer.revertible && (
          <button
            type="button"
            className="nodrag"
            tabIndex={-1}
            title="Revert"
            aria-label={`Revert: ${done} by ${layer.module}`}
            onClick={() => attempt({ kind: "revert", key: layer.key })}
          >
            <Undo2 />
          </button>
        )}
      </span>
    );
  });
}

function StaleMark({ layer: { key, revertible } }: { layer: Layer }): ReactNode {
  return (
    <>
      <span className="stale" title="The text beneath it has changed since it was written">
        <TriangleAlert /> out of date
      </span>
      {revertible && (
        <button
          type="button"
          className="nodrag"
          tabIndex={-1}
          title="It still fits"
          aria-label="It still fits"
          onClick={() => attempt({ kind: "confirm", key })}
        >
          <Check />
        </button>
      )}
    </>
  );
}

type Problems = ReturnType<typeof useProject.getState>["problems"];
type Findings = ReturnType<typeof useEditor.getState>["findings"];

/** What `check` and `verify` have to say about a row, each thing once. */
function troublesOf(
  of: Node | Statement,
  problems: ReturnType<Problems["get"]> = [],
  findings: ReturnType<Findings["get"]> = [],
) {
  const troubles = [
    ...problems.map(({ isError, message, help }) => {
      return {
        isError,
        isOutdated: false,
        message,
        hint: help,
        act: () => showSource({ file: of.file, line: of.line }),
      };
    }),
    ...findings.map(({ severity, isOutdated, message, replay }) => {
      const hint = isOutdated ? "Found before the last change. Verify again." : replay && "Replay";
      return { isError: severity === "error", isOutdated, message, hint, act: replay };
    }),
  ];
  return [...new Map(troubles.map((it) => [it.message, it])).values()];
}

export function Troubles({ of }: { of: Node | Statement }): ReactNode {
  const problems = useProject((state) => state.problems.get(placeOf(of)));
  const findings = useEditor((state) => state.findings.get(of.key));
  return troublesOf(of, problems, findings).map((it) => (
    <button
      key={it.message}
      type="button"
      className={it.isError ? "chip trouble error" : "chip trouble"}
      data-outdated={it.isOutdated}
      tabIndex={-1}
      title={it.hint ?? undefined}
      onClick={it.act}
    >
      {it.isError ? <CircleX /> : <TriangleAlert />}
      {it.message}
    </button>
  ));
}

/** How many errors, and how many lesser troubles, a fold hides. */
export function FoldedTroubles({ block }: { block: Statement[] }): ReactNode {
  const problems = useProject((state) => state.problems);
  const findings = useEditor((state) => state.findings);
  if (problems.size + findings.size === 0) return null;
  const within = (row: Statement): ReturnType<typeof troublesOf> => [
    ...troublesOf(row, problems.get(placeOf(row)), findings.get(row.key)),
    ...row.children.flatMap(within),
  ];
  const all = block.flatMap(within);
  return ["error", "warning"].map((kind) => {
    const found = all.filter((it) => it.isError === (kind === "error"));
    if (found.length === 0) return null;
    return (
      <span
        key={kind}
        className={`chip trouble tally ${kind}`}
        role="img"
        aria-label={`${found.length} ${kind}${found.length > 1 ? "s" : ""} inside`}
        data-outdated={found.every((it) => it.isOutdated)}
        title={[...new Set(found.map((it) => it.message))].slice(0, MOST_TOLD).join("\n")}
      >
        {kind === "error" ? <CircleX /> : <TriangleAlert />}
        {found.length}
      </span>
    );
  });
}

export function Coverage({ of }: { of: string }): ReactNode {
  const isCovered = useEditor((state) => state.covered?.has(of));
  if (isCovered === undefined) return null;
  const label = isCovered ? "Covered" : "Not covered";
  return (
    <span className="coverage" role="img" aria-label={label} title={label} data-covered={isCovered}>
      {isCovered ? <Check /> : <CircleDashed />}
    </span>
  );
}
