export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

export const right = (box: Box): number => box.x + box.width;
export const bottom = (box: Box): number => box.y + box.height;

export function overlap(a: Box, b: Box, margin = 0): boolean {
  const across = a.x < right(b) + margin && b.x < right(a) + margin;
  return across && a.y < bottom(b) + margin && b.y < bottom(a) + margin;
}

interface Column {
  x: number;
  right: number;
  cards: Box[];
}

/** Parts cards, from left to right, wherever a gutter runs between them from top to bottom. */
export function columns(cards: Box[], gutter: number): Column[] {
  const found: Column[] = [];
  for (const card of cards.toSorted((a, b) => a.x - b.x)) {
    const last = found.at(-1);
    if (last && card.x < last.right + gutter) {
      last.right = Math.max(last.right, right(card));
      last.cards.push(card);
    } else found.push({ x: card.x, right: right(card), cards: [card] });
  }
  return found;
}
