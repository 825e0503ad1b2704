// Keeps the view in the address, so that Back, Forward and reloading work.

import type { View } from "../api";
import { openView, useEditor } from "../store";

function viewInAddress(): View | null {
  const query = new URLSearchParams(location.search);
  const module = query.get("module");
  return module === null ? null : { module, path: query.getAll("use") };
}

export function keepAddress(): void {
  const read = (): void => {
    const view = viewInAddress();
    if (view) openView(view);
  };
  read();
  addEventListener("popstate", read);
  useEditor.subscribe(({ view }, before) => {
    if (!view || view === before.view) return;
    const query = new URLSearchParams([
      ["module", view.module],
      ...view.path.map((it) => ["use", it]),
    ]);
    if (location.search === `?${query}`) return;
    history[before.view ? "pushState" : "replaceState"](null, "", `?${query}`);
  });
}
