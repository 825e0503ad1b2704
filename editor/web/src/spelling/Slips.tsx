import { SpellCheck2 } from "lucide-react";
import { type ReactNode, useRef } from "react";
import type { Misspelt, Statement } from "../api";
import { placeOf, useProject } from "../project";
import { showRemedies } from "./Remedies";
import { useSpelling } from "./state";

/** A row's unknown words. */
export function Slips({ row }: { row: Statement }): ReactNode {
  const written = row.layers.findLast((layer) => layer.action === "reword") ?? row;
  const held = useRef<Misspelt[] | undefined>(undefined);
  const found = useSpelling(({ found, byPlace }) => {
    // Rows may have moved since an older answer, so each keeps what it had until the next.
    const isFresh = found?.version === useProject.getState().info?.version;
    if (isFresh) held.current = byPlace.get(placeOf(written));
    return held.current;
  });
  const present = found?.filter((it) => `${row.speaker} ${row.text}`.includes(it.written)) ?? [];
  const firsts = present.filter((it) => it === present.find(({ word }) => word === it.word));
  return firsts.map((it) => (
    <button
      key={it.word}
      type="button"
      className="chip slip"
      tabIndex={-1}
      title="Not in the dictionary"
      onClick={() => showRemedies(it)}
    >
      <SpellCheck2 />
      <bdi className="misspelt">{it.word}</bdi>
    </button>
  ));
}
