// Rows with the same words and no stamp are keyed by their order, and a few rows by their line.
// So an edit above them can give one row's key to another.

import type { Shown } from "../project";

/** What must stay the same for a key to name the same row. Null if nothing can take it over. */
export function whichIs(key: string, { items }: Shown): string | null {
  const item = items.get(key);
  if (!item?.row) return null;
  if (/#\d+$/.test(key)) return item.row.text;
  const stem = key.replace(/_\d+$/, "");
  let twins = 0;
  while (items.has(twins === 0 ? stem : `${stem}_${twins + 1}`)) twins++;
  return twins > 1 ? `${twins} ${item.parent?.key}` : null;
}
