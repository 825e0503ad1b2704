// Dialogs that pick from a list.

import { api, type Graph, type Hit, type LinkKind, type Node } from "../api";
import { attempt, complain } from "../editing/perform";
import { outlineOf } from "../graph/outline";
import { goTo, useProject } from "../project";
import { showSource } from "../store";
import { showDialog } from "./Dialog";
import { askForUse, createSection } from "./forms";
import { type Option, Picker } from "./Picker";

export const matches = (text: string, query: string): boolean =>
  text.toLowerCase().includes(query.toLowerCase());

export const optionOf = ({ place, within, speaker, text }: Hit): Option => ({
  label: speaker ? `${speaker}: ${text}` : text,
  detail: [place.view.module, within].filter(Boolean).join(" › "),
  pick: () => (place.node ? goTo(place) : showSource({ file: place.file, line: place.line })),
});

export function askForSearch(): void {
  async function find(query: string): Promise<Option[]> {
    const hits = query ? await api.search(query) : [];
    return hits.map(optionOf);
  }
  showDialog(<Picker title="Search" hint="Words, a speaker or a name" find={find} />);
}

export function askForMember({ key, name }: Node): void {
  const find = async (query: string) => (await api.search(`${key} ${query}`)).map(optionOf);
  const hint = "A name, a condition or words";
  showDialog(
    <Picker title={`Members of ${name}`} hint={hint} none="It has none here." find={find} />,
  );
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

type End = Omit<Option, "pick"> & { key: string };

function sectionsOf({ nodes, module }: Graph): End[] {
  return nodes.flatMap(({ key, kind, name, ports, module: used }) => {
    if (kind === "section") return { key, label: name, detail: module };
    if (kind === "pool") return { key, label: name, detail: "pool" };
    return ports.map((it) => ({ key: it.key, label: `${name} › ${it.name}`, detail: used ?? "" }));
  });
}

function rowsOf(graph: Graph): End[] {
  return [...outlineOf(graph).items.values()].flatMap(({ key, row, node }) => {
    const hasWords = row?.kind === "line" || row?.kind === "choice";
    return hasWords && row.standing !== "removed"
      ? { key, label: row.text, detail: node.name }
      : [];
  });
}

export function askForLink(from: string): void {
  const graph = useProject.getState().shown?.graph;
  if (!graph) return;
  let how: LinkKind | null = null;
  // An override can lead back out to any dialogue on the way down.
  const above = Promise.all(graph.crumbs.slice(0, -1).map((it) => api.graph(it.view)));
  const find = async (query: string): Promise<Option[]> => {
    const graphs = [graph, ...(await above).map((it) => it.graph)];
    const offer = (ends: End[]): Option[] =>
      [...new Map(ends.map((it) => [it.key, it])).values()]
        .filter((it) => matches(it.label, query))
        .sort((a, b) => Number(b.label === query) - Number(a.label === query))
        .map((it) => ({ ...it, pick: () => attempt({ kind: "link", from, to: it.key, how }) }));
    // A section may lead to itself, but that is seldom what is wanted first.
    const ends = graphs.flatMap(sectionsOf);
    const sections = offer(
      ends.toSorted((a, b) => Number(a.key === from) - Number(b.key === from)),
    );
    if (!query) return sections;
    const rows = graphs.flatMap(rowsOf).filter((it) => it.key !== from);
    const pick = () => createSection(query, from).then((write) => write(), complain);
    const fresh =
      sections[0]?.label === query ? [] : [{ label: query, detail: "new section", pick }];
    return [...sections.slice(0, 50), ...fresh, ...offer(rows)];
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
