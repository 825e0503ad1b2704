import { ReactFlowProvider } from "@xyflow/react";
import { type ReactNode, useEffect, useRef } from "react";
import {
  type ImperativePanelHandle,
  Panel,
  PanelGroup,
  PanelResizeHandle,
} from "react-resizable-panels";
import { DialogHost } from "../dialogs/Dialog";
import { Canvas } from "../graph/Canvas";
import { Inspector } from "../inspector/Inspector";
import { type Shown, useProject } from "../project";
import { useEditor } from "../store";
import { ModuleTree } from "../tree/ModuleTree";
import { Tray } from "../unsaved/Tray";
import { OverrideBanner, Toasts, Trouble, Welcome } from "./notices";
import { SidePanes } from "./SidePanes";
import { TopBar } from "./TopBar";

export function App(): ReactNode {
  const isLoaded = useProject((state) => state.info !== null);
  const shown = useProject((state) => state.shown);
  return (
    <div className="app">
      <TopBar />
      <Trouble />
      {shown ? <Desk shown={shown} /> : isLoaded && <Welcome />}
      <Tray />
      <DialogHost />
      <Toasts />
    </div>
  );
}

function Desk({ shown }: { shown: Shown }): ReactNode {
  const side = useRef<ImperativePanelHandle>(null);
  useEffect(() => {
    return useEditor.subscribe(({ pane, playRequest }, before) => {
      if (pane !== before.pane || playRequest !== before.playRequest) side.current?.expand();
    });
  }, []);
  return (
    <PanelGroup direction="horizontal" autoSaveId="chinwag-desk">
      <Panel defaultSize={16} minSize={10} collapsible>
        <PanelGroup direction="vertical" autoSaveId="chinwag-left">
          <Panel defaultSize={44} minSize={10}>
            <ModuleTree />
          </Panel>
          <PanelResizeHandle className="divider" aria-label="Resize the module tree" />
          <Panel minSize={10}>
            <Inspector shown={shown} />
          </Panel>
        </PanelGroup>
      </Panel>
      <PanelResizeHandle className="divider" aria-label="Resize the left panes" />
      <Panel defaultSize={60} minSize={20}>
        <main>
          <OverrideBanner graph={shown.graph} />
          <ReactFlowProvider>
            <Canvas shown={shown} />
          </ReactFlowProvider>
        </main>
      </Panel>
      <PanelResizeHandle className="divider" aria-label="Resize the right panes" />
      <Panel ref={side} defaultSize={24} minSize={14} collapsible>
        <SidePanes />
      </Panel>
    </PanelGroup>
  );
}
