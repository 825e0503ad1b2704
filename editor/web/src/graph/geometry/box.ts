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
