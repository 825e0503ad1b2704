// Finds which of the places in a browser is this story's. Neither its title nor its address can
// tell: both change, and another story may take them over. The ids of its lines do.

import type { Story } from "../../src/index.js";

export interface Identity {
  /** Pages share a place only if they agree on it. It tells of a mod, a start or the `id` setting. */
  scope: string;
  /** The lowest hashes of its ids, in order. There are none if the scope is enough. */
  marks: number[];
  /** The highest hash that would be among them. */
  bound: number;
}

/** With where it was last read, and under what name. */
interface Shelved extends Identity {
  path: string;
  title: string;
}

const IDENTITY = "chinwag-story:";
const PLACE = "chinwag-place:";
/** Version 0.1 kept a place under this, the page's path and its title. */
const FIRST_PLACE = "chinwag:";

export function storageKeyOf(own: Identity, story: Story, title: string): string {
  let name = `${own.scope}:${own.marks.slice(0, 4).join("-")}`;
  try {
    const path = location.pathname;
    const others = stored<Shelved>(IDENTITY).flatMap(([key, it]) => {
      const [ofSmaller, ofBoth] = likeness(own, it);
      // Two stories may have much in common through the modules that both use.
      const least = it.path === path || it.title === title ? 0.5 : 0.9;
      return ofSmaller > least ? [{ key, ofSmaller, ofBoth }] : [];
    });
    const best = others.sort((a, b) => b.ofSmaller - a.ofSmaller || b.ofBoth - a.ofBoth)[0];
    if (best) name = best.key.slice(IDENTITY.length);
    else while (localStorage.getItem(IDENTITY + name)) name += "+";
    localStorage.setItem(IDENTITY + name, JSON.stringify({ ...own, path, title }));
    const first = localStorage.getItem(PLACE + name) ? undefined : firstPlace(story, title);
    if (first) move(first, PLACE + name);
  } catch {
    // The player says so if it cannot keep a place.
  }
  return PLACE + name;
}

/** The ids that two have in common: as a share of the smaller's, so that a story may grow, and of both. */
function likeness(own: Identity, other: Identity): [number, number] {
  if (own.scope !== other.scope) return [0, 0];
  if (own.marks.length === 0) return [Number(other.marks.length === 0), 0];
  const within = ({ marks }: Identity) =>
    marks.filter((it) => it <= own.bound && it <= other.bound);
  const [ours, theirs] = [within(own), within(other)];
  const shared = ours.filter((it) => theirs.includes(it)).length;
  return [shared / Math.min(ours.length, theirs.length), shared / (ours.length + theirs.length)];
}

/** The key of a place from version 0.1 at this path or of this title, if it shows this story. */
function firstPlace(story: Story, title: string): string | undefined {
  const isHere = (key: string) => key.startsWith(`${FIRST_PLACE}${location.pathname}:`);
  const nearness = (key: string) => 2 * Number(isHere(key)) + Number(key.endsWith(`:${title}`));
  const has = (source: string) => {
    try {
      return Boolean(story.data(source));
    } catch {
      return false;
    }
  };
  const places = stored<{ entries?: { source?: string }[] }>(FIRST_PLACE);
  const own = places.filter(([key, { entries = [] }]) => {
    const sources = nearness(key) > 0 ? entries.flatMap((it) => it.source ?? []) : [];
    return sources.filter(has).length * 2 > sources.length;
  });
  return own.map(([key]) => key).sort((a, b) => nearness(b) - nearness(a))[0];
}

/** Storage may be too full to hold both. */
function move(from: string, to: string): void {
  const text = localStorage.getItem(from) ?? "";
  localStorage.removeItem(from);
  try {
    localStorage.setItem(to, text);
  } catch {
    localStorage.setItem(from, text);
  }
}

function stored<Parsed>(prefix: string): [key: string, Parsed][] {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  return keys.flatMap((key) => {
    try {
      return [[key, { ...JSON.parse(localStorage.getItem(key) ?? "") }]];
    } catch {
      return [];
    }
  });
}
