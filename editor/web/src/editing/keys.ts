import type { KeyboardEvent } from "react";

/** Whether a key belongs to an input method. Safari ends the composition first, and sends 229. */
export const isComposing = (event: KeyboardEvent): boolean =>
  event.nativeEvent.isComposing || event.nativeEvent.keyCode === 229;

type Press = Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey">;

/** A key as the help sheet writes it: `Ctrl+Shift+Z`, `Alt+↑`, `?`. Command counts as Ctrl. */
export function chordOf({ key, code, ctrlKey, metaKey, altKey, shiftKey }: Press): string {
  const arrows: Record<string, string> = { Up: "↑", Down: "↓", Left: "←", Right: "→" };
  let name = arrows[key.replace("Arrow", "")] ?? (key === " " ? "Space" : key);
  // A keyboard for another script, or Option on a Mac, gives other characters for the same keys.
  if (/^[^ -~]$/u.test(key)) name = code.match(/^(?:Key|Digit)(.)$/)?.[1] ?? name;
  if (name.length === 1) name = name.toUpperCase();
  // Many layouts need AltGr or Option for a sign, and Windows reports AltGr as Ctrl+Alt.
  if (altKey && !metaKey && /^[!-/:-@[-`{-~]$/.test(name)) return name;
  const isShifted = shiftKey && /^[A-Z↑↓←→]/.test(name);
  const held = [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", isShifted && "Shift"];
  return [...held.filter(Boolean), name].join("+");
}
