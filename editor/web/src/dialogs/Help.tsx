import type { ReactNode } from "react";
import { GROUPS } from "../editing/commands";
import { Dialog } from "./Dialog";

const TYPING = [
  { label: "From the speaker to the words", keys: [":", "Tab"] },
  { label: "Save, and start the next row", keys: ["Enter"] },
  { label: "Save, and stop typing", keys: ["Shift+Enter"] },
  { label: "Save, and write inside it", keys: ["Ctrl+Enter"] },
  { label: "In an empty row: step out, or stop", keys: ["Enter"] },
  { label: "Make an empty row a choice, a piece, code or a line", keys: ["*", "+", "/", ":"] },
  { label: "Drop what is typed", keys: ["Escape"] },
];

export function Help(): ReactNode {
  return (
    <Dialog title="Keys" wide>
      <div className="keys">
        {Object.entries({ ...GROUPS, "While typing": TYPING }).map(([title, commands]) => (
          <section key={title}>
            <h3>{title}</h3>
            {Object.values<{ label: string; keys: string[] }>(commands).map(({ label, keys }) => (
              <p key={label}>
                <span>{label}</span>
                {keys.map((key) => (
                  <kbd key={key}>{key}</kbd>
                ))}
              </p>
            ))}
          </section>
        ))}
      </div>
      <p className="muted">Scroll to pan, and hold Ctrl to zoom. On a Mac, ⌘ serves for Ctrl.</p>
    </Dialog>
  );
}
