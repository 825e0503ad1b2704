// The caret of a new line starts in Speaker, so that field gets whole lines as well as names.

const LONGEST_NAME = 5;

const isLong = (text: string): boolean => text.trim().split(/\s+/).length > LONGEST_NAME;

export const isSentence = (text: string): boolean =>
  isLong(text) || /\p{L}.*[\p{Sentence_Terminal}…—][\p{Pe}\p{Pf}"'\s]*$/u.test(text);

/** Parts `Tom: Hello.` at its colon, if it has one. With nothing before that, `last` speaks. */
export function partLine(line: string, last: string): { speaker: string; text: string } | null {
  // After a digit it may be the colon of `10:30`, which only the next key tells.
  const [, name, text = ""] = line.match(/^(.*?)(?:(?<!\d)[:：]|[:：](?=\D))\s*(.*)$/su) ?? [];
  if (name === undefined) return null;
  return isLong(name) ? { speaker: "", text: line } : { speaker: name.trim() || last, text };
}

/** A screenplay has `Tom:` on a row of its own, above what he says. */
export const withSpeakersJoined = (rows: string): string =>
  rows.replace(
    /^(\p{L}[^:：\n]*[:：]) *\n(?=([^*/\n].*))/gmu,
    (whole, name: string, next: string) =>
      isLong(name) || partLine(next, "")?.speaker ? whole : `${name} `,
  );

/** What stands in Speaker, without a colon that was still in doubt when the caret left. */
export const nameIn = (field: string): string | null => field.trim().replace(/[:：]$/, "") || null;
