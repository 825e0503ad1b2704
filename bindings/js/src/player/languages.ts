// Language tags: their names, their directions, and which is nearest to another.

/** The attributes of an element that is written in a language. */
export interface Writing {
  lang: string;
  dir: string;
}

const RIGHT_TO_LEFT_SCRIPT = /^(Arab|Hebr|Thaa|Syrc|Nkoo|Adlm|Rohg|Mand|Samr)$/;
/** The blocks that Unicode sets aside for such scripts. */
const RIGHT_TO_LEFT_LETTER =
  /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

function localeOf(tag: string): Intl.Locale | undefined {
  try {
    // A compiled story does not say what its scripts were written in.
    return tag === "und" ? undefined : new Intl.Locale(tag.replaceAll("_", "-"));
  } catch {
    // A project may name a language that has no standard tag.
    return undefined;
  }
}

/** A language's name for itself. */
export function nameOf(tag: string): string | undefined {
  const locale = localeOf(tag);
  return locale && new Intl.DisplayNames(locale, { type: "language" }).of(locale.baseName);
}

export function writingOf(tag: string): Writing {
  const locale = localeOf(tag);
  if (!locale) return { lang: "", dir: "auto" };
  const isRightToLeft = RIGHT_TO_LEFT_SCRIPT.test(locale.maximize().script ?? "");
  return { lang: locale.baseName, dir: isRightToLeft ? "rtl" : "ltr" };
}

/** A text whose words run against its language has not been translated, and keeps its own way. */
export function writingOfText(text: string, tag: string, sourceTag: string): Writing {
  const own = writingOf(tag);
  const words = text.match(/[\p{L}\p{M}]+/gu) ?? [];
  const against = words.filter((it) => RIGHT_TO_LEFT_LETTER.test(it) !== (own.dir === "rtl"));
  if (own.dir === "auto" || against.length * 3 <= words.length * 2) return own;
  const [source, dir] = [writingOf(sourceTag), own.dir === "rtl" ? "ltr" : "rtl"];
  return { lang: source.dir === dir ? source.lang : "", dir };
}

/** Those of `tags` that a reader of `wanted` can read, the nearest first. */
export function nearest(wanted: string, tags: Iterable<string>): string[] {
  const full = localeOf(wanted)?.maximize();
  const nearness = (tag: string) => {
    if (tag.toLowerCase() === wanted.toLowerCase()) return 4;
    const locale = localeOf(tag);
    const other = locale?.maximize();
    if (!full || full.language !== other?.language || full.script !== other.script) return 0;
    return locale?.region === undefined ? 2 : locale.region === full.region ? 3 : 1;
  };
  return [...tags].filter(nearness).sort((a, b) => nearness(b) - nearness(a));
}

/** A number as a reader of the language types it, in any script's digits, as JavaScript writes it. */
export function plainNumber(typed: string, tag: string): string | undefined {
  const isDigit = (code: number) => /\p{Nd}/u.test(String.fromCodePoint(code));
  // Every script's digits stand in rows of ten, from zero.
  const latin = (digit: string) => {
    const code = digit.codePointAt(0) ?? 0;
    let first = code;
    while (isDigit(first - 1)) first--;
    return String((code - first) % 10);
  };
  let word = typed.normalize("NFKC").replace(/\p{Nd}/gu, latin);
  word = word.replace(/[\s'’٬\p{Cf}]/gu, "").replace("−", "-");
  const parts = new Intl.NumberFormat(localeOf(tag) ?? "en", { numberingSystem: "latn" });
  const group = parts.formatToParts(1e6).find((it) => it.type === "group")?.value;
  const grouped = new RegExp(`^[-+]?[1-9]\\d{0,2}([${group}]\\d{3})+(?![\\d${group}])`);
  if (group && grouped.test(word)) word = word.replaceAll(group, "");
  word = word.replace(/[,٫]/, ".").replace(/^\+/, "");
  return /^-?(\d+\.?\d*|\.\d+)$/.test(word) ? word : undefined;
}
