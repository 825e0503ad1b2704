// Cards are laid out before they are drawn, and most are never drawn. These follow cards.css.

import type { Node, Statement } from "../../api/types";

export const HEADER_HEIGHT = 36;
export const INDENT = 14;
const LINE_HEIGHT = 19;
const ROW_PADDING = 6;
const FOOTER_HEIGHT = 10;
const LETTER_WIDTH = 6.7;

/** Where a row lies in its card. */
export interface Span {
  top: number;
  height: number;
  indent: number;
}

export interface Shape {
  height: number;
  rows: ReadonlyMap<string, Span>;
}

export const widthOf = ({ kind }: Node): number => (kind === "outside" ? 220 : 340);

export const FOLDED: Shape = { height: HEADER_HEIGHT, rows: new Map() };

/** Of an open card. `folded` has the keys of the rows whose blocks are hidden. */
export function estimate(node: Node, folded: ReadonlySet<string>): Shape {
  const rows = new Map<string, Span>();
  let top = HEADER_HEIGHT;
  const add = (key: string, lines: number, indent: number): void => {
    const height = lines * LINE_HEIGHT + ROW_PADDING;
    rows.set(key, { top, height, indent });
    top += height;
  };
  const addBlock = (block: Statement[], indent: number): void => {
    for (const row of block) {
      const lines = linesOf(row, (widthOf(node) - 44 - indent) / LETTER_WIDTH);
      add(row.key, lines + Number(folded.has(row.key)), indent);
      if (!folded.has(row.key)) addBlock(row.children, indent + INDENT);
    }
  };
  if (node.kind === "use") add("", node.parameters ? 3 : 1, 0);
  for (const port of node.ports) add(port.key, 1, 0);
  if (node.members) add("", 2, 0);
  for (const member of node.members?.first ?? []) add(member.key, 1, 0);
  addBlock(node.statements, 0);
  return { height: top + FOOTER_HEIGHT, rows };
}

function linesOf(row: Statement, lettersInLine: number): number {
  const lead = (row.speaker?.length ?? 0) + (row.direction?.length ?? 0);
  const words = lead + row.text.length + (row.once ? 8 : 0);
  const target = row.kind === "choice" ? row.target : null;
  const marks = [row.each, row.condition, row.needs, target, row.note].filter((it) => it !== null);
  const lengths = [words, ...marks.map((it) => it.length + 4)];
  return lengths.reduce((sum, it) => sum + Math.ceil(it / lettersInLine), row.layers.length);
}
