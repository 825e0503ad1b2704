// Catches what is typed while a row's fields are on their way, lest it be lost or run as commands.

import { explain, keep, release } from "../unsaved/ledger";

/** Stands for Ctrl+Enter in what was caught. */
export const INSIDE = "\v";

const sink = document.createElement("textarea");
sink.className = "type-ahead";
sink.ariaLabel = "The next row";
let id = crypto.randomUUID();
let holds = 0;

sink.addEventListener("input", () => {
  const words = sink.value.trim();
  if (words) keep(id, { where: "A new row", words, reason: null, way: { kind: "copy" } });
  else release(id);
});
sink.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) sink.value += INSIDE;
});

export async function holdTyping<T>(work: Promise<T>): Promise<T> {
  const before = document.activeElement;
  holds++;
  // All outside an open dialog is inert.
  (document.querySelector("dialog[open]") ?? document.body).append(sink);
  sink.focus({ preventScroll: true });
  try {
    return await work;
  } finally {
    // Whoever awaits the work opens the row first.
    setTimeout(() => {
      if (document.activeElement === sink && before instanceof HTMLElement) before.focus();
      if (--holds > 0) return;
      explain(id, "There was no row to put this in.");
      [id, sink.value] = [crypto.randomUUID(), ""];
      sink.remove();
    });
  }
}

export function takeTyping(): string {
  const typed = sink.value;
  sink.value = "";
  release(id);
  return typed;
}
