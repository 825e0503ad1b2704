/** The stream of changes: from this tab, other tabs and other programs. */

import { ApiError, call } from "./transport";
import type { Pulse } from "./types";

const RETRY_MS = 1000;

interface Listener {
  changed: (pulse: Pulse) => void;
  failed: ((error: ApiError) => void) | undefined;
}

const listeners = new Set<Listener>();
let latest: Pulse | null = null;
let isListening = false;

/**
 * Calls `changed` at the start and after every change, and `failed` while the server cannot be
 * reached. Compare the pulse's counters with the last to see what to fetch again.
 * Returns a function that stops it.
 */
export function onChange(changed: Listener["changed"], failed?: Listener["failed"]): () => void {
  const listener = { changed, failed };
  listeners.add(listener);
  if (latest) changed(latest);
  if (!isListening) void listen();
  return () => listeners.delete(listener);
}

async function listen(): Promise<void> {
  isListening = true;
  for (;;) {
    // A browser has few connections for one server, so a hidden tab gives its own up.
    if (document.hidden && latest) {
      await new Promise((shown) => addEventListener("visibilitychange", shown, { once: true }));
    }
    const turned = new AbortController();
    addEventListener("visibilitychange", () => turned.abort(), { signal: turned.signal });
    try {
      const pulse = await call<Pulse>("changes", { after: latest }, turned.signal);
      latest = pulse;
      for (const { changed } of listeners) queueMicrotask(() => changed(pulse));
    } catch (error) {
      if (turned.signal.aborted) continue;
      latest = null;
      if (error instanceof ApiError) for (const { failed } of listeners) failed?.(error);
      await new Promise((later) => setTimeout(later, RETRY_MS));
    } finally {
      turned.abort();
    }
  }
}
