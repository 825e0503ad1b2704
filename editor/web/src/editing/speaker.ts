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
  return isLong(partDirection(name).name)
    ? { speaker: "", text: line }
    : { speaker: name.trim() || last, text };
}

/** A screenplay has `Tom:` on a row of its own, above what he says. */
export const withSpeakersJoined = (rows: string): string =>
  rows.replace(
    /^(\p{L}[^:：\n]*[:：]) *\n(?=([^*/+\n].*))/gmu,
    (whole, name: string, next: string) =>
      isLong(name) || partLine(next, "")?.speaker ? whole : `${name} `,
  );

/** What stands in Speaker, without a colon that was still in doubt when the caret left. */
const nameIn = (field: string): string | null => field.trim().replace(/[:：]$/, "") || null;

/** Parts `Oda (whispering)` at its last brackets, unless all of it is a known name. */
export function partDirection(
  field: string,
  known: string[] = [],
): { name: string; direction: string | null } {
  const whole = nameIn(field) ?? "";
  let depth = 0;
  const open = whole.split("").findLastIndex((letter) => {
    depth += Number(letter === ")") - Number(letter === "(");
    return depth === 0;
  });
  if (!whole.endsWith(")") || open < 0 || known.includes(whole))
    return { name: whole, direction: null };
  return { name: whole.slice(0, open).trim(), direction: whole.slice(open + 1, -1).trim() || null };
}

/** What Speaker holds for a line. A direction that could not be read back stays out of it. */
export function withDirection(name: string, direction: string | null): string {
  const joined = `${name} (${direction})`.trim();
  return direction && partDirection(joined).direction === direction ? joined : name;
}
