// Dialogs that pick from a list.

import { api, type Graph, type LinkKind } from "../api";
import { attempt, complain } from "../editing/perform";
import { outlineOf } from "../graph/outline";
import { goTo, useProject } from "../project";
import { showSource } from "../store";
import { showDialog } from "./Dialog";
import { askForUse, createSection } from "./forms";
import { type Option, Picker } from "./Picker";

const matches = (text: string, query: string): boolean =>
  text.toLowerCase().includes(query.toLowerCase());

export function askForSearch(): void {
  async function find(query: string): Promise<Option[]> {
    const hits = query ? await api.search(query) : [];
    return hits.map(({ place, within, speaker, text }) => ({
      label: speaker ? `${speaker}: ${text}` : text,
      detail: [place.view.module, within].filter(Boolean).join(" › "),
      pick: () => (place.node ? goTo(place) : showSource({ file: place.file, line: place.line })),
    }));
  }
  showDialog(<Picker title="Search" hint="Words, a speaker or a name" find={find} />);
}

export function askWhichModule(): void {
  const here = useProject.getState().shown?.graph.view.module;
  async function find(query: string): Promise<Option[]> {
    return (await api.modules())
      .filter(({ module }) => module !== here && matches(module, query))
      .map(({ module, params }) => ({
        label: module,
        detail: params.map((it) => it.name).join(", "),
        pick: () => askForUse(module),
      }));
  }
  showDialog(<Picker title="Use a module" hint="Module" find={find} />);
}

/** Sections and uses, and then, for a query, the rows of this view. */
function endsOf(
  graphs: Graph[],
  withRows: boolean,
): { key: string; label: string; detail: string }[] {
  const cards = graphs.flatMap(({ nodes, module }) =>
    nodes.flatMap(({ key, kind, name, ports, ...node }) => {
      if (kind === "section") return [{ key, label: name, detail: module }];
      const detail = node.module ?? "";
      return ports.map((it) => ({ key: it.key, label: `${name} › ${it.name}`, detail }));
    }),
  );
  const items = withRows ? graphs.flatMap((it) => [...outlineOf(it).items.values()]) : [];
  const rows = items.flatMap(({ key, row, node }) =>
    row?.kind === "line" || row?.kind === "choice"
      ? { key, label: row.text, detail: node.name }
      : [],
  );
  return [...new Map([...cards, ...rows].map((it) => [it.key, it])).values()];
}

export function askForLink(from: string): void {
  const graph = useProject.getState().shown?.graph;
  if (!graph) return;
  let how: LinkKind | null = null;
  // An override can lead back out to any dialogue on the way down.
  const above = Promise.all(graph.crumbs.slice(0, -1).map((it) => api.graph(it.view)));
  const find = async (query: string): Promise<Option[]> => {
    const graphs = [graph, ...(await above).map((it) => it.graph)];
    const ends = endsOf(graphs, query !== "").filter((it) => matches(it.label, query));
    const options: Option[] = ends
      .toSorted((a, b) => Number(b.label === query) - Number(a.label === query))
      .map((it) => ({ ...it, pick: () => attempt({ kind: "link", from, to: it.key, how }) }));
    if (!query || ends.some((it) => it.label === query)) return options;
    const pick = () => createSection(query, from).then((write) => write(), complain);
    return [...options.slice(0, 50), { label: query, detail: "new section", pick }];
  };
  showDialog(
    <Picker title="Link" hint="A section, a line, or a new name" find={find}>
      <select
        aria-label="Kind of link"
        onChange={({ target }) => {
          how = (target.value || null) as LinkKind | null;
        }}
      >
        <option value="">lead there</option>
        <option value="call">call, and come back</option>
        <option value="offer">offer its choices</option>
      </select>
    </Picker>,
  );
}
