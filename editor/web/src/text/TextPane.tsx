import { type ReactNode, useCallback, useEffect, useRef } from "react";
import { useOnShow } from "../unsaved/ledger";
import { follow, useSheets } from "./sheets";
import "./text.css";

export function TextPane(): ReactNode {
  const { shown, saves } = useSheets();
  const frame = useRef<HTMLDivElement>(null);
  useOnShow(shown?.saver.id, frame);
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
    <div ref={frame} className="text-pane">
      <header>
        <bdi>{shown.file}</bdi>
        <span className="muted">{unsaved ? (trouble ? "Not saved" : "Saving…") : "Saved"}</span>
      </header>
      {trouble && <p role="alert">{trouble}</p>}
      <div className="text-holder" ref={mount} />
    </div>
  );
}
