// A piece's first blank parts it from the words before. It cannot be seen in a field, and retyping
// would lose it, so it is shown and changed apart from the words.

export function partGap(text: string): { gap: string; words: string } {
  const words = text.replace(/^[^\S\n]+/, "");
  return { gap: text.slice(0, text.length - words.length), words };
}

export const jointOf = (gap: string): string => (gap ? "+␣" : "+");

/** A piece's text. Blanks that were left at the start of its words do not double its gap. */
export function joinGap(gap: string, typed: string): string {
  const own = partGap(typed);
  return (gap || own.gap) + own.words;
}
