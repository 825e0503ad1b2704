// Moving the selection about the graph, and between views.

import { rowsInSight } from "../graph/folds";
import { type Item, itemsOf } from "../graph/outline";
import { goTo, reveal, useProject } from "../project";
import { openView } from "../store";

const shown = () => useProject.getState().shown;

/** To the next card or row in sight, in the order of the script. */
export function step(from: Item | undefined, by: 1 | -1, cardsOnly = false): void {
  const stops = (shown()?.graph.nodes ?? []).flatMap((node) => {
    const inSight = cardsOnly ? [] : rowsInSight(node);
    const { card, rows } = itemsOf(node);
    return [
      card,
      ...(node === from?.node ? rows.filter((it) => it === from || inSight.includes(it)) : inSight),
    ];
  });
  const next = from ? stops[stops.indexOf(from) + by] : stops[0];
  if (next) reveal(next.key);
}

/** To where a row leads. */
export function follow(item: Item): void {
  const edge = shown()?.graph.edges.find((it) => it.statement === item.key);
  if (edge) reveal(shown()?.items.has(edge.target) ? edge.target : edge.to);
}

/** From a row to its card, and from a card to a row that leads to it. */
export function retrace({ row, node }: Item): void {
  const edge = shown()?.graph.edges.find((it) => it.to === node.key && it.from !== node.key);
  if (row) reveal(node.key);
  else if (edge) reveal(shown()?.items.has(edge.statement) ? edge.statement : edge.from);
}

export async function ascend(): Promise<void> {
  const [above, here] = shown()?.graph.crumbs.slice(-2) ?? [];
  if (!above || !here) return;
  await goTo({ view: above.view, key: [here.view.module, ...here.view.path].join(".") });
}

export const openModule = (module: string): void => openView({ module, path: [] });
