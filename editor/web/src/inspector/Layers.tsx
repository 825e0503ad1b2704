import { Check, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import type { Layer } from "../api";
import { attempt } from "../editing/perform";
import { ACTIONS } from "../graph/marks";
import { showSource } from "../store";

export function Layers({ title, layers }: { title: string; layers: Layer[] }): ReactNode {
  if (layers.length === 0) return null;
  return (
    <>
      <h3>{title}</h3>
      {layers.map(({ key, action, module, file, line, detail, isStale, revertible }) => (
        <div key={key} className="layer-entry">
          <button
            type="button"
            className={`chip layer ${action}`}
            title={`${file}:${line}`}
            onClick={() => showSource({ file, line })}
          >
            {ACTIONS[action][1]} by {module}
          </button>
          {revertible && (
            <button
              type="button"
              className="quiet"
              onClick={() => attempt({ kind: "revert", key })}
            >
              <Undo2 /> Revert
            </button>
          )}
          {isStale && revertible && (
            <button
              type="button"
              className="quiet"
              onClick={() => attempt({ kind: "confirm", key })}
            >
              <Check /> Still fits
            </button>
          )}
          {isStale && <p className="stale">Out of date: the text beneath it has changed.</p>}
          {detail && (
            <p className="muted">
              {action === "reword" && (isStale ? "Now beneath: " : "Was: ")}
              <bdi>{detail}</bdi>
            </p>
          )}
        </div>
      ))}
    </>
  );
}
