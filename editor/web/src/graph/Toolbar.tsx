import { Footprints } from "lucide-react";
import type { ReactNode } from "react";
import { CommandButton } from "../editing/CommandButton";
import { useCanvas } from "./canvasState";

export function Toolbar(): ReactNode {
  const followsPlay = useCanvas((state) => state.followsPlay);
  return (
    <div className="toolbar" role="toolbar" aria-label="Graph">
      <CommandButton id="section" text="Section" />
      <CommandButton id="use" text="Use" />
      <hr />
      <CommandButton id="tidy" />
      <CommandButton id="foldAll" />
      <CommandButton id="fit" />
      <CommandButton id="zoomOut" />
      <CommandButton id="zoomIn" />
      <hr />
      <button
        type="button"
        className="quiet"
        title="Follow the playtest"
        aria-label="Follow the playtest"
        aria-pressed={followsPlay}
        onClick={() => useCanvas.setState({ followsPlay: !followsPlay })}
      >
        <Footprints />
      </button>
    </div>
  );
}
