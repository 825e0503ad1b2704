import { useEffect } from "react";
import { api, type Finding } from "../api";
import { usePlaytest } from "../play/playtest";
import { type Mark, setCovered, setFindings, useEditor } from "../store";
import { useFetched } from "../useFetched";
import { KINDS, replay } from "./kinds";

export type CoverageSource = "none" | "tested" | "played" | "both";

function markOf(finding: Finding, isOutdated: boolean): Mark {
  const { title, severity } = KINDS[finding.kind];
  return {
    isOutdated,
    severity: severity === "error" ? "error" : "warning",
    // One with no replay is about a run of lines, each of which gets the mark.
    message: finding.canReplay ? `${title}: ${finding.message}` : title,
    ...(finding.canReplay && { replay: () => replay(finding) }),
  };
}

/** Puts coverage and findings on the graph. `search` changes whenever there are new findings. */
export function useMarks(source: CoverageSource, search: string): void {
  const view = useEditor((state) => state.view);
  const played = usePlaytest(({ pulse }) => (source === "none" ? null : pulse));
  const isWanted = source !== "none" || search !== "";
  const marks = useFetched(JSON.stringify([view, played, search]), async () =>
    view && isWanted ? api.marks(view) : null,
  );
  useEffect(() => {
    const all = Object.entries(marks?.byKey ?? {});
    const found = all.filter(([, mark]) => mark.findings.length > 0);
    const shown = (finding: Finding): Mark => markOf(finding, marks?.isOutdated ?? false);
    setFindings(new Map(found.map(([key, mark]) => [key, mark.findings.map(shown)])));
    const covered = all.filter(
      ([, { tested, played }]) =>
        (tested && source !== "played") || (played && source !== "tested"),
    );
    setCovered(source === "none" || !marks ? null : new Set(covered.map(([key]) => key)));
  }, [marks, source]);
}
