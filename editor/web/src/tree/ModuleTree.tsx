// Every module, with the modules that it uses beneath it.

import { ChevronDown, ChevronRight, MessageSquareText, Package } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import { api, type ModuleEntry } from "../api";
import { askForModuleName } from "../dialogs/reorganising";
import { CommandButton } from "../editing/CommandButton";
import { focusCanvas } from "../graph/canvasState";
import { useProject, viewKey } from "../project";
import { openView, useEditor } from "../store";
import { useFetched } from "../useFetched";

/** What a module is dragged as. */
export const MODULE_TYPE = "application/x-chinwag-module";
/** With more modules than this, the tree has a filter and starts folded. */
const FEW = 12;

export function ModuleTree(): ReactNode {
  const modules = useFetched("modules", api.modules) ?? [];
  const isLone = useProject((state) => state.info?.isLone);
  const hasGraph = useProject((state) => state.shown !== null);
  const [filter, setFilter] = useState("");
  const found = modules.filter((it) => it.name.toLowerCase().includes(filter.toLowerCase()));
  return (
    <nav className="modules" aria-label="Modules">
      <h2>
        Modules <CommandButton id="module" disabled={isLone} />
        {hasGraph && <CommandButton id="renameModule" />}
      </h2>
      {(modules.length > FEW || filter) && (
        <input
          type="search"
          aria-label="Filter modules"
          placeholder="Filter"
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
      )}
      <div role="tree" aria-label="Modules" onKeyDown={moveFocus}>
        {found.map((entry) => (
          <Branch key={entry.name} entry={entry} startsOpen={modules.length <= FEW} />
        ))}
      </div>
    </nav>
  );
}

function moveFocus(event: KeyboardEvent): void {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!by) return;
  event.preventDefault();
  const rows = [...event.currentTarget.querySelectorAll<HTMLElement>("[role=treeitem]")];
  rows[rows.indexOf(event.target as HTMLElement) + by]?.focus();
}

function Branch({ entry, startsOpen }: { entry: ModuleEntry; startsOpen: boolean }): ReactNode {
  const { view, name, module, uses, overrides } = entry;
  const isCurrent = useEditor((state) => !!state.view && viewKey(state.view) === viewKey(view));
  const holdsCurrent = useEditor(
    ({ view: now }) =>
      now?.module === view.module && view.path.every((it, index) => now.path[index] === it),
  );
  const errors = useProject(
    ({ info }) => info?.problems.filter((it) => it.isError && it.file === entry.file).length ?? 0,
  );
  const [wish, setWish] = useState<boolean>();
  const isOpen = uses > 0 && (wish ?? (startsOpen || holdsCurrent));
  const depth = view.path.length;
  const go = (): void => {
    if (entry.file) openView(view);
    focusCanvas();
  };
  return (
    <>
      <div
        role="treeitem"
        aria-label={depth > 0 ? `${name}, a use of ${module}` : name}
        aria-level={depth + 1}
        aria-selected={isCurrent}
        aria-expanded={uses > 0 ? isOpen : undefined}
        tabIndex={isCurrent || (holdsCurrent && !isOpen) ? 0 : -1}
        title={`${entry.file ?? `${module} is missing`}. Drag it onto the graph to use it.`}
        style={{ paddingInlineStart: 4 + depth * 16 }}
        draggable
        onDragStart={(event) => event.dataTransfer.setData(MODULE_TYPE, module)}
        onClick={go}
        onKeyDown={({ key }) => {
          if (key === "Enter") go();
          if (key === "F2" && entry.file) askForModuleName(module);
          if (key === "ArrowRight" || key === "ArrowLeft") setWish(key === "ArrowRight");
        }}
      >
        <span
          className="twisty"
          aria-hidden="true"
          onClick={(event) => {
            event.stopPropagation();
            setWish(!isOpen);
          }}
        >
          {uses > 0 && (isOpen ? <ChevronDown /> : <ChevronRight />)}
        </span>
        {depth > 0 || entry.isUsed ? <Package /> : <MessageSquareText />}
        <bdi>{name}</bdi>
        {errors > 0 && (
          <span className="chip error" title="Errors">
            {errors}
          </span>
        )}
        {overrides > 0 && (
          <span className="chip layer reword" title="Overrides">
            {overrides}
          </span>
        )}
      </div>
      {isOpen && <Uses entry={entry} />}
    </>
  );
}

function Uses({ entry: { view } }: { entry: ModuleEntry }): ReactNode {
  const uses = useFetched(viewKey(view), () => api.modules(view));
  return uses?.map((it) => <Branch key={it.name} entry={it} startsOpen={false} />);
}
