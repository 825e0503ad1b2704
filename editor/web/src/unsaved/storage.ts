// Carries unsaved words over a reload, a closed tab and a restart of the server.
// Each page stores its own, and holds a lock while it lives. A later page takes over the rest.

import { isRejoining, shareToken } from "../api/transport";
import { useProject } from "../project";
import { toast } from "../store";
import { keep, type Unsaved, unsaved, useUnsaved } from "./ledger";

const PAUSE_MS = 400;
/** How long a page that is closing may take to let go of its lock. */
const HANDOVER_MS = 10_000;
const CLOSED = "The page was closed or reloaded before this was saved.";

export function storeUnsaved(): void {
  const stop = useProject.subscribe(({ info }) => {
    if (!info) return;
    stop();
    storeFor(`chinwag-unsaved ${JSON.stringify(info.path)} `);
    void shareToken(info.path);
  });
  addEventListener("beforeunload", (event) => {
    if (useUnsaved.getState().all.size > 0 && !isRejoining()) event.preventDefault();
  });
}

function storeFor(prefix: string): void {
  const own = prefix + crypto.randomUUID();
  void navigator.locks.request(own, () => new Promise(() => {}));

  let timer: number | undefined;
  function store(): void {
    clearTimeout(timer);
    timer = undefined;
    // A lost connection will be no reason on the next page.
    const { trouble } = useProject.getState();
    const entries = [...useUnsaved.getState().all].map(([id, it]): [string, Unsaved] => [
      id,
      it.reason === trouble ? { ...it, reason: null } : it,
    ]);
    // A very large script may not fit, but the words that were typed in it do.
    const bare = entries.map(([id, it]) => [id, { ...it, way: { kind: "copy" } }]);
    if (entries.length === 0) localStorage.removeItem(own);
    else if (!fits(own, entries) && !fits(own, bare)) {
      toast("The browser has no room for your unsaved words. Keep this tab open.", "error");
    }
  }
  useUnsaved.subscribe(({ all }, before) => {
    if (all.size < before.all.size) store();
    else if (all !== before.all) timer ??= setTimeout(store, PAUSE_MS);
  });
  addEventListener("pagehide", store);

  function adopt(key: string): void {
    const entries: [string, Unsaved][] = JSON.parse(localStorage.getItem(key) ?? "[]");
    for (const [id, it] of entries) {
      const [entry, here] = [{ ...it, reason: it.reason ?? CLOSED }, unsaved(id)];
      if (!here) keep(id, entry);
      else if (here.words !== it.words) keep(key + id, { ...entry, way: { kind: "copy" } });
    }
    localStorage.removeItem(key);
    store();
  }
  function adoptAll(): void {
    for (const key of Object.keys(localStorage)) {
      if (!key.startsWith(prefix) || key === own) continue;
      const signal = AbortSignal.timeout(HANDOVER_MS);
      // It times out if that page is still open, and then the words are its to show.
      navigator.locks.request(key, { signal }, () => adopt(key)).catch(() => {});
    }
  }
  if (!document.hidden) adoptAll();
  addEventListener("visibilitychange", () => (document.hidden ? store() : adoptAll()));
}

function fits(key: string, value: unknown): boolean {
  try {
    localStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
