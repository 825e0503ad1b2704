import { type ReactNode, useCallback, useEffect } from "react";
import { useEditor } from "../store";
import { useOnShow } from "../unsaved/ledger";
import { follow, useSheets } from "./sheets";
import "./text.css";

export function TextPane(): ReactNode {
  const { shown, saves } = useSheets();
  const isInSight = useEditor((state) => state.pane === "text");
  useOnShow(shown && isInSight ? shown.saver.id : null);
  useEffect(follow, []);
  const mount = useCallback(
    (holder: HTMLDivElement | null) => {
      if (shown) holder?.replaceChildren(shown.view.dom);
    },
    [shown],
  );
  if (!shown) return <p className="text-empty muted">Open a module to see its text.</p>;

  const { unsaved, trouble } = saves.get(shown.file) ?? {};
  return (
    <div className="text-pane">
      <header>
        <bdi>{shown.file}</bdi>
        <span className="muted">{unsaved ? (trouble ? "Not saved" : "Saving…") : "Saved"}</span>
      </header>
      {trouble && <p role="alert">{trouble}</p>}
      <div className="text-holder" ref={mount} />
    </div>
  );
}
