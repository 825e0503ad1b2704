import { FolderInput, ListTree, type LucideIcon, TextCursorInput } from "lucide-react";
import type { ReactNode } from "react";
import type { Declaration } from "../api";
import { askForHome, askForName, type Named, showUses } from "../dialogs/reorganising";

const MOVABLE = ["var", "global", "let", "pool"];

/** A declaration's field, with what can be done to its name. */
export function Declared(props: { of: Declaration; children: ReactNode }): ReactNode {
  const { key, keyword, name } = props.of;
  const named = { key, noun: keyword, name };
  const button = (label: string, Icon: LucideIcon, ask: (named: Named) => void): ReactNode => (
    <button
      type="button"
      className="quiet"
      title={label}
      aria-label={label}
      onClick={() => ask(named)}
    >
      <Icon />
    </button>
  );
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the keys are those of its field.
    <div className="declared" onKeyDown={(event) => event.key === "F2" && askForName(named)}>
      {props.children}
      <div className="tools">
        {button(`Rename ${name}`, TextCursorInput, askForName)}
        {button(`Find the uses of ${name}`, ListTree, showUses)}
        {MOVABLE.includes(keyword) &&
          button(`Move ${name} to another module`, FolderInput, askForHome)}
      </div>
    </div>
  );
}
