import "./tray.css";
import type { ReactNode } from "react";
import { api, messageOf, type WriteReply } from "../api";
import { resume } from "../editing/draft";
import { complain } from "../editing/perform";
import { afterEdits, goTo, select } from "../project";
import { toast } from "../store";
import { explain, release, type Unsaved, useUnsaved, type Way } from "./ledger";

/** The unsaved words that no field on screen holds. */
export function Tray(): ReactNode {
  const { all, onShow } = useUnsaved();
  const left = [...all].filter(([id, it]) => it.reason !== null && !onShow.has(id));
  if (left.length === 0) return null;
  return (
    <section className="tray" aria-label="Not saved" aria-live="polite">
      <h2>Not saved</h2>
      <ul>
        {left.map(([id, entry]) => (
          <Entry key={id} id={id} entry={entry} />
        ))}
      </ul>
    </section>
  );
}

function Entry({ id, entry }: { id: string; entry: Unsaved }): ReactNode {
  const { where, words, reason, way } = entry;
  const back = wayBack(id, way);
  function drop(): void {
    release(id);
    if (way.kind === "overwritten") api.letGo(way.lost).catch(complain);
  }
  return (
    <li>
      <div>
        <blockquote dir="auto">{words}</blockquote>
        <p className="muted">
          <bdi>{where}</bdi>: {reason}
        </p>
      </div>
      {back && (
        <button
          type="button"
          className="primary"
          onClick={() => back.run().catch((error) => explain(id, messageOf(error)))}
        >
          {back.label}
        </button>
      )}
      <button type="button" onClick={() => navigator.clipboard.writeText(words).catch(complain)}>
        Copy
      </button>
      <button type="button" onClick={drop}>
        Discard
      </button>
    </li>
  );
}

function wayBack(id: string, way: Way): { label: string; run: () => Promise<void> } | null {
  const writing = (write: () => Promise<WriteReply>) => async () => {
    const { conflict } = await afterEdits(write);
    if (conflict) toast(conflict, "error");
    release(id);
  };
  switch (way.kind) {
    case "rows":
      return { label: "Go back to it", run: () => resume(way.draft) };
    case "field":
      return { label: "Go back to it", run: () => showField(id, way) };
    case "text":
      return { label: "Save", run: writing(() => api.writeFile(way.file, way.base, way.typed)) };
    case "overwritten":
      return { label: "Put it back", run: writing(() => api.putBack(way.lost)) };
    case "copy":
      return null;
  }
}

async function showField(id: string, { view, key }: Way & { kind: "field" }): Promise<void> {
  await goTo({ view, key: key ?? "" });
  select(key);
  await new Promise(requestAnimationFrame);
  const field = document.getElementById(id);
  if (!field) throw new Error("What this was typed for has changed or gone. Copy it from here.");
  field.focus();
}
