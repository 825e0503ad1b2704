import type { ReactNode } from "react";
import { focusCanvas } from "../graph/canvasState";
import type { Item } from "../graph/outline";
import { COMMANDS, type Command, type CommandId, GROUPS } from "./commands";

interface Props {
  id: CommandId;
  /** Words beside the icon. */
  text?: string;
  item?: Item;
  disabled?: boolean;
}

export function CommandButton({ id, text, item, disabled }: Props): ReactNode {
  const { label, keys, icon: Icon, on }: Command = COMMANDS[id];
  const run = !disabled && on(item);
  // These leave the caret where it is, or the next keys would be commands in the graph.
  const isForAnyPane = id in (GROUPS.Anywhere ?? {});
  return (
    <button
      type="button"
      className="quiet"
      aria-label={label}
      title={`${label} (${keys[0]})`}
      disabled={!run}
      onMouseDown={(event) => isForAnyPane && event.preventDefault()}
      onClick={() => {
        if (!isForAnyPane) focusCanvas();
        if (run) run();
      }}
    >
      {Icon && <Icon />}
      {text}
    </button>
  );
}
