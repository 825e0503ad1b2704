// The inside of a use's card: its sections, which unfold into rows, as ends for links.

import { ChevronDown, ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api, type Node, type Port, type View } from "../api";
import { goTo, viewKey } from "../project";
import { useFetched } from "../useFetched";
import { LinkDot, useLanding } from "./drag";
import { INDENT } from "./geometry/estimate";
import { outlineOf } from "./outline";
import { canLink, Words } from "./Row";

export function Ports({ node }: { node: Node }): ReactNode {
  const { opens, layers } = node;
  return (
    <div className="rows">
      <div className="about">
        <bdi>{node.module}</bdi>
        {layers.length > 0 && (
          <span className="chip layer reword">
            {layers.length} override{layers.length > 1 && "s"}
          </span>
        )}
        {node.parameters && <code>{node.parameters}</code>}
      </div>
      {opens && node.ports.map((port) => <PortRow key={port.key} port={port} view={opens} />)}
    </div>
  );
}

function PortRow({ port, view }: { port: Port; view: View }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <End name={port.key} view={view} depth={0} isLinkable>
        <button
          type="button"
          className="port"
          tabIndex={-1}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          {isOpen ? <ChevronDown /> : <ChevronRight />}
          <bdi>{port.name}</bdi>
        </button>
      </End>
      {isOpen && <PortRows port={port} view={view} />}
    </>
  );
}

function PortRows({ port, view }: { port: Port; view: View }): ReactNode {
  const inside = useFetched(viewKey(view), async () => outlineOf((await api.graph(view)).graph));
  return inside?.rows.get(port.key)?.map(
    ({ key, row, depth }) =>
      row &&
      row.standing !== "removed" && (
        <End key={key} name={key} view={view} depth={depth + 1} isLinkable={canLink(row)}>
          <Words row={row} />
        </End>
      ),
  );
}

interface EndProps {
  name: string;
  view: View;
  depth: number;
  isLinkable: boolean;
  children: ReactNode;
}

function End({ name, view, depth, isLinkable, children }: EndProps): ReactNode {
  const landing = useLanding(name);
  return (
    // biome-ignore lint/a11y: the keyboard descends into the use instead.
    <div
      role="treeitem"
      className="row peek"
      data-key={name}
      data-landing={landing}
      onDoubleClick={() => goTo({ view, key: name })}
    >
      <span className="guides" style={{ width: depth * INDENT }} />
      <div className="body">{children}</div>
      {isLinkable && <LinkDot from={name} />}
    </div>
  );
}
