// Seeded chance (Mulberry32), so that a seed always gives the same story and the same picks.

let state = 0;

export function reseed(seed) {
  state = Math.imul(seed, 2654435761);
}

export function fraction() {
  state = (state + 0x6d2b79f5) | 0;
  let bits = Math.imul(state ^ (state >>> 15), 1 | state);
  bits = (bits + Math.imul(bits ^ (bits >>> 7), 61 | bits)) ^ bits;
  return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
}

export const chance = (share) => fraction() < share;
export const between = (low, high) => low + Math.floor(fraction() * (high - low + 1));
export const pick = (items) => items[between(0, items.length - 1)];
export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** What `make` gives, or else an empty text. */
export const maybe = (share, make) => (chance(share) ? make() : "");

/** The rows that `make` gives, or else none. */
export const maybeRows = (share, make) => (chance(share) ? make() : []);

/** Runs one of the `[weight, make]` pairs. A weight of `false` or 0 is never picked. */
export function weighted(...options) {
  const live = options.filter(([weight]) => weight);
  let left = fraction() * live.reduce((sum, [weight]) => sum + weight, 0);
  for (const [weight, make] of live) {
    left -= weight;
    if (left < 0) return make();
  }
  throw new Error("no option has a weight");
}
