import { Background, ReactFlow, useViewportStore, ViewportPortal } from "@xyflow/react";
import { type DragEvent, type ReactNode, useEffect } from "react";
import { askForUse } from "../dialogs/forms";
import { onCanvasKey } from "../editing/commands";
import { DraftEditor } from "../editing/DraftEditor";
import { useDraft } from "../editing/draftState";
import { type Shown, select, viewKey } from "../project";
import { useEditor } from "../store";
import { MODULE_TYPE } from "../tree/ModuleTree";
import { Arrows } from "./Arrows";
import { Card, GAP } from "./Card";
import { focusCanvas, useCanvas } from "./canvasState";
import { DragLine } from "./drag";
import { Outcome } from "./Outcome";
import { Overview } from "./Overview";
import { Toolbar } from "./Toolbar";
import { useBoxes } from "./useBoxes";
import { leastZoom, useCamera, viewports } from "./useCamera";
import { useCardNodes } from "./useCardNodes";

const NODE_TYPES = { card: Card };
/** Below this zoom, rows cannot be read and each card shows its name large. */
const FAR = 0.42;

/** After a reload the writer may be in mid-sentence, and those keys must not be commands. */
let wantsKeys = performance
  .getEntriesByType("navigation")
  .some((it) => it instanceof PerformanceNavigationTiming && it.type === "navigate");

export function Canvas({ shown }: { shown: Shown }): ReactNode {
  const picture = useBoxes(shown);
  const { boxes, shapeOf } = picture;
  const typingIn = useDraft((state) => state.draft?.card ?? "");
  const selection = useEditor((state) => state.selection);
  const isFar = useViewportStore((state) => state.transform[2] < FAR);

  const home = boxes.get(typingIn);
  const card = home && shown.items.get(typingIn);
  const span = card && shapeOf(card.node).rows.get(GAP);
  const gap =
    home && span
      ? {
          x: home.x + span.indent + 4,
          y: home.y + span.top,
          width: home.width - span.indent - 8,
          height: span.height,
        }
      : null;
  useCamera(shown, picture, gap);
  useEffect(() => {
    if (wantsKeys && document.activeElement === document.body) focusCanvas();
    wantsKeys = false;
  }, []);

  const nodes = useCardNodes(shown, boxes);

  function onDrop(event: DragEvent): void {
    const module = event.dataTransfer.getData(MODULE_TYPE);
    if (module) void askForUse(module, { x: event.clientX, y: event.clientY });
  }

  return (
    <div className="stage">
      <div
        id="canvas"
        className={isFar ? "far" : undefined}
        role="application"
        aria-label="Dialogue graph. Press ? for its keys."
        aria-activedescendant={selection ? `item-${selection}` : undefined}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the keys for all its rows.
        tabIndex={0}
        onKeyDown={onCanvasKey}
        onDragOver={(event) =>
          event.dataTransfer.types.includes(MODULE_TYPE) && event.preventDefault()
        }
        onDrop={onDrop}
      >
        <ReactFlow
          nodes={nodes}
          nodeTypes={NODE_TYPES}
          minZoom={leastZoom(shown)}
          maxZoom={2}
          panOnScroll
          panOnScrollSpeed={1}
          zoomOnDoubleClick={false}
          onlyRenderVisibleElements
          disableKeyboardA11y
          nodesFocusable={false}
          elementsSelectable={false}
          deleteKeyCode={null}
          selectionKeyCode={null}
          panActivationKeyCode={null}
          proOptions={{ hideAttribution: true }}
          onPaneClick={() => select(null)}
          onMoveEnd={(_, viewport) => viewports.set(viewKey(shown.graph.view), viewport)}
          onNodeMouseEnter={(_, { id }) => useCanvas.setState({ hovered: id })}
          onNodeMouseLeave={() => useCanvas.setState({ hovered: null })}
          onNodeDrag={(_, { id, position }) => picture.hold(id, position)}
          onNodeDragStop={(_, { id, position }) => picture.drop(id, position)}
        >
          <Background gap={22} />
          <ViewportPortal>
            <Arrows shown={shown} boxes={boxes} shapeOf={shapeOf} />
          </ViewportPortal>
          {nodes.length > 2 && <Overview />}
        </ReactFlow>
      </div>
      <Toolbar />
      <Outcome />
      <DraftEditor gap={gap} />
      <DragLine />
    </div>
  );
}
