// Which cards are folded, and which blocks within a long card.

import type { Node } from "../api";
import { useProject } from "../project";
import { setOpen, useCanvas } from "./canvasState";
import { countRows, type Item, itemsOf, outermost } from "./outline";

/** In a card with more rows than this, the outermost blocks can be folded. */
const LONG_CARD = 60;
/** A shorter block would save no room. */
const LEAST_FOLDED = 3;

/** By card. They are settled at first sight, so that nothing folds under a writer's hands. */
const foldedAtFirst = new Map<string, string[]>();

export const isOpen = (card: string): boolean =>
  useCanvas.getState().opened.get(card) ?? !useProject.getState().shown?.isLarge;

export function canFold({ node, row, depth, key }: Item): boolean {
  if (!row || depth > 0) return false;
  if (foldedAtFirst.get(node.key)?.includes(key)) return row.children.length > 0;
  return itemsOf(node).rows.length > LONG_CARD && countRows(row.children) >= LEAST_FOLDED;
}

/** The keys of the rows whose blocks are folded. */
export function foldedIn(node: Node): Set<string> {
  const foldable = itemsOf(node).rows.filter(canFold);
  const keys = foldable.map((it) => it.key);
  const atFirst = foldedAtFirst.get(node.key) ?? keys;
  foldedAtFirst.set(node.key, atFirst);
  const { opened } = useCanvas.getState();
  return new Set(keys.filter((key) => !(opened.get(key) ?? !atFirst.includes(key))));
}

export function rowsInSight(node: Node): Item[] {
  if (!isOpen(node.key)) return [];
  const folded = foldedIn(node);
  return itemsOf(node).rows.filter((it) => it.depth === 0 || !folded.has(outermost(it).key));
}

/** Tells apart the ways in which a card can be folded. */
export const shapeKey = (node: Node): string =>
  isOpen(node.key) ? [node.key, "open", ...foldedIn(node)].join(" ") : node.key;

/** Unfolds whatever hides a row or, with `withBlock`, its block. Returns whether anything did. */
export function unfoldTo(item: Item, withBlock = false): boolean {
  const { node, row, depth } = item;
  const block = outermost(item).key;
  const inCard = row && !isOpen(node.key) ? [node.key] : [];
  const inBlock = (depth > 0 || withBlock) && foldedIn(node).has(block) ? [block] : [];
  const folds = [...inCard, ...inBlock];
  if (folds.length > 0) setOpen(folds, true);
  return folds.length > 0;
}

/** Folds or unfolds a row's block if it can be, and else its card. */
export function toggleFold(item: Item): void {
  const { key, node } = item;
  if (isOpen(node.key) && canFold(item)) setOpen(key, foldedIn(node).has(key));
  else setOpen(node.key, !isOpen(node.key));
}
