// A graph's cards and rows, by key.

import type { Graph, Node, Statement } from "../api";

const MOST_OPEN_ROWS = 1500;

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
  /** Whether it has so many cards and rows that its cards start folded. */
  isLarge: boolean;
  items: {
    get: (key: string) => Item | undefined;
    has: (key: string) => boolean;
    values: () => Item[];
  };
  /** Each card's rows, from top to bottom. */
  rows: { get: (card: string) => Item[] | undefined };
}

/** A node that an edit leaves alone keeps its items, and so is not drawn again. */
const listed = new WeakMap<Node, { card: Item; rows: Item[] }>();

export function itemsOf(node: Node): { card: Item; rows: Item[] } {
  const known = listed.get(node);
  if (known) return known;
  const card = { key: node.key, node, row: null, parent: null, depth: -1 };
  const rows: Item[] = [];
  const addBlock = (parent: Item): void => {
    for (const row of blockOf(parent)) {
      const item = { key: row.key, node, row, parent, depth: parent.depth + 1 };
      rows.push(item);
      addBlock(item);
    }
  };
  addBlock(card);
  listed.set(node, { card, rows });
  return { card, rows };
}

export const countRows = (block: Statement[]): number =>
  block.reduce((sum, it) => sum + 1 + countRows(it.children), 0);

const holds = (block: Statement[], key: string): boolean =>
  block.some((it) => it.key === key || holds(it.children, key));

/** The card of the last row that was found. The next is most often there too. */
let likeliest = "";

/** Few rows of a graph are ever asked for, and to search for those costs less than to index all. */
export function outlineOf({ nodes }: Graph): Outline {
  const homes = new Map<string, Node | undefined>();
  let count = 0;
  for (const node of nodes) {
    homes.set(node.key, node);
    if (count <= MOST_OPEN_ROWS) count += 1 + countRows(node.statements);
  }
  const search = (key: string): Node | undefined => {
    const isHome = (node?: Node): boolean => node !== undefined && holds(node.statements, key);
    const home = isHome(homes.get(likeliest)) ? homes.get(likeliest) : nodes.find(isHome);
    likeliest = home?.key ?? likeliest;
    return home;
  };
  const get = (key: string): Item | undefined => {
    if (key && !homes.has(key)) homes.set(key, search(key));
    const node = homes.get(key);
    if (!node) return undefined;
    const { card, rows } = itemsOf(node);
    return node.key === key ? card : rows.find((it) => it.key === key);
  };
  return {
    isLarge: count > MOST_OPEN_ROWS,
    items: {
      get,
      has: (key) => get(key) !== undefined,
      values: () => nodes.map(itemsOf).flatMap(({ card, rows }) => [card, ...rows]),
    },
    rows: {
      get(card) {
        const node = homes.get(card);
        return node?.key === card ? itemsOf(node).rows : undefined;
      },
    },
  };
}

export const blockOf = ({ node, row }: Item): Statement[] => row?.children ?? node.statements;
export const holdsRows = ({ kind }: Node): boolean => kind === "section" || kind === "onEnd";

/** The row that stands directly in its card, and is or holds this one. */
export const outermost = (item: Item): Item => (item.parent?.row ? outermost(item.parent) : item);

/** The next row up or down in the same block, passing over those that no longer play. */
export function sibling(item: Item, step: 1 | -1): Statement | undefined {
  const block = item.parent ? blockOf(item.parent) : [];
  const live = block.filter((it) => it.standing !== "removed" || it === item.row);
  return item.row ? live[live.indexOf(item.row) + step] : undefined;
}

/** Whether a key names something inside a use. */
export const isWithin = (key: string, use: Node): boolean =>
  key.startsWith(`${use.key}.`) || key.startsWith(`${use.key}@`);
