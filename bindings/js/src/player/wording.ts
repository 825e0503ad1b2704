// Text with its markup, in a form that JSON can hold, and as elements.

import type { Call, Passage, Value } from "../events.js";
import { make } from "./dom.js";

export interface Wording {
  text: string;
  tags: { name: string; start: number; end: number; value: string }[];
}

const EMPHASES = ["b", "i", "u", "s"] as const;

export function wordingOf({ text, markup }: Passage): Wording {
  const tags = markup.map(({ name, start, end, value }) => ({
    name,
    start,
    end,
    value: String(value ?? ""),
  }));
  return { text, tags };
}

/** Cuts the text wherever a tag opens or closes, and wraps each piece in the tags that cover it. */
export function drawWording({ text, tags }: Wording): (Node | string)[] {
  const edges = new Set([0, text.length, ...tags.flatMap(({ start, end }) => [start, end])]);
  const cuts = [...edges].sort((a, b) => a - b);
  return cuts.slice(1).map((end, index) => {
    const start = cuts[index] ?? 0;
    const covering = tags.filter((tag) => tag.start <= start && end <= tag.end);
    return covering.reduceRight<Node | string>(wrap, text.slice(start, end));
  });
}

function wrap(inner: Node | string, { name, value }: Wording["tags"][number]): Node {
  const emphasis = EMPHASES.find((known) => known === name);
  if (emphasis) return make(emphasis, {}, inner);
  const span = make("span", { className: "chinwag-tag" }, inner);
  span.dataset.tag = name;
  if (name === "color" && /^#?\w+$/.test(value)) span.style.setProperty("--tint", value);
  return span;
}

/** As a script would spell it: `give("ale", 2)`. */
export function spell({ name, args }: Call): string {
  return `${name}(${args.map(spellValue).join(", ")})`;
}

export function spellValue(value: Value): string {
  if (typeof value === "object") return `list(${value.map(spellValue).join(", ")})`;
  return typeof value === "string" ? JSON.stringify(value) : String(value);
}

/** As a line would show it. */
export function show(value: Value | undefined): string {
  return typeof value === "object" ? value.join(", ") : String(value);
}
