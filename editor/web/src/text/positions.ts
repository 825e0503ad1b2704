import type { Text } from "@codemirror/state";
import type { TextPosition, TextRange } from "../api";

export function offsetOf(doc: Text, { line, character }: TextPosition): number {
  if (line >= doc.lines) return doc.length;
  const { from, to } = doc.line(line + 1);
  return Math.min(from + character, to);
}

export function spanOf(doc: Text, { start, end }: TextRange): { from: number; to: number } {
  return { from: offsetOf(doc, start), to: offsetOf(doc, end) };
}

export function positionOf(doc: Text, offset: number): TextPosition {
  const { number, from } = doc.lineAt(offset);
  return { line: number - 1, character: offset - from };
}
