// A graph's cards and rows, by key.

import type { Graph, Node, Statement } from "../api";

/** A card, or a row in it. */
export interface Item {
  key: string;
  node: Node;
  row: Statement | null;
  /** For a row: the row whose block it is in, or else its card. */
  parent: Item | null;
  depth: number;
}

export interface Outline {
  items: ReadonlyMap<string, Item>;
  /** Each card's rows, from top to bottom. */
  rows: ReadonlyMap<string, Item[]>;
}

export function outlineOf(graph: Graph): Outline {
  const items = new Map<string, Item>();
  const rows = new Map<string, Item[]>();
  for (const node of graph.nodes) {
    const listed: Item[] = [];
    const add = (parent: Item): void => {
      items.set(parent.key, parent);
      for (const row of blockOf(parent)) {
        const item = { key: row.key, node, row, parent, depth: parent.depth + 1 };
        listed.push(item);
        add(item);
      }
    };
    add({ key: node.key, node, row: null, parent: null, depth: -1 });
    rows.set(node.key, listed);
  }
  return { items, rows };
}

export const blockOf = ({ node, row }: Item): Statement[] => row?.children ?? node.statements;
export const holdsRows = ({ kind }: Node): boolean => kind === "section" || kind === "onEnd";

/** The next row up or down in the same block, passing over those that no longer play. */
export function sibling(item: Item, step: 1 | -1): Statement | undefined {
  const block = item.parent ? blockOf(item.parent) : [];
  const live = block.filter((it) => it.standing !== "removed" || it === item.row);
  return item.row ? live[live.indexOf(item.row) + step] : undefined;
}

/** Whether a key names something inside a use. */
export const isWithin = (key: string, use: Node): boolean =>
  key.startsWith(`${use.key}.`) || key.startsWith(`${use.key}@`);
