import type { ReactNode } from "react";
import { Findings } from "../findings/Findings";
import { PlayPane } from "../play/PlayPane";
import { type Pane, showPane, useEditor } from "../store";
import { TextPane } from "../text/TextPane";

const PANES: { pane: Pane; label: string; content: ReactNode }[] = [
  { pane: "play", label: "Play", content: <PlayPane /> },
  { pane: "text", label: "Text", content: <TextPane /> },
  { pane: "findings", label: "Findings", content: <Findings /> },
];

/** All three stay mounted, so that a playtest or a half-typed row outlives a change of tab. */
export function SidePanes(): ReactNode {
  const shown = useEditor((state) => state.pane);
  return (
    <aside className="side">
      <div role="tablist" aria-label="Panes">
        {PANES.map(({ pane, label }) => (
          <button
            key={pane}
            type="button"
            role="tab"
            aria-selected={pane === shown}
            aria-controls={`pane-${pane}`}
            onClick={() => showPane(pane)}
          >
            {label}
          </button>
        ))}
      </div>
      {PANES.map(({ pane, label, content }) => (
        <div
          key={pane}
          id={`pane-${pane}`}
          role="tabpanel"
          aria-label={label}
          hidden={pane !== shown}
        >
          {content}
        </div>
      ))}
    </aside>
  );
}
