import { ArrowUpRight, Layers, MessagesSquare, Unplug, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Graph } from "../api";
import { askForModule } from "../dialogs/forms";
import { openModule } from "../editing/navigate";
import { useProject } from "../project";
import { dismiss, useEditor } from "../store";

export function OverrideBanner({ graph: { view, module } }: { graph: Graph }): ReactNode {
  if (view.path.length === 0) return null;
  return (
    <div className="banner" role="note">
      <Layers />
      <span>
        Edits here become overrides in <b>{view.module}</b>. The module <b>{module}</b> is left
        alone.
      </span>
      <button type="button" onClick={() => openModule(module)}>
        Open the module itself <ArrowUpRight />
      </button>
    </div>
  );
}

export function Trouble(): ReactNode {
  const trouble = useProject((state) => state.trouble);
  if (!trouble) return null;
  return (
    <div className="banner gone" role="alert">
      <Unplug />
      <span>{trouble} Until then, what you type is kept in this browser, but not saved.</span>
    </div>
  );
}

export function Welcome(): ReactNode {
  return (
    <div className="welcome">
      <MessagesSquare />
      <h2>Nobody has said anything yet</h2>
      <p>
        Start with one character’s dialogue. It is saved in this folder as you write, as a plain
        script.
      </p>
      {/* biome-ignore lint/a11y/noAutofocus: it is the only thing to do here. */}
      <button type="button" className="primary" autoFocus onClick={askForModule}>
        Write the first dialogue
      </button>
    </div>
  );
}

export function Toasts(): ReactNode {
  const toasts = useEditor((state) => state.toasts);
  return (
    <div className="toasts" role="status">
      {toasts.map(({ id, kind, message }) => (
        <div key={id} className={kind}>
          <span>{message}</span>
          <button type="button" className="quiet" aria-label="Dismiss" onClick={() => dismiss(id)}>
            <X />
          </button>
        </div>
      ))}
    </div>
  );
}
