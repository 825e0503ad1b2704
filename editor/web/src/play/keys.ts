// The playtest's keys.

import type { KeyboardEvent } from "react";
import type { PlayState } from "../api";
import { step } from "./playtest";

/** How long a number that could go on waits for its next digit. */
const DIGIT_WAIT_MS = 1000;

let digits = "";
let timer: number | undefined;

function forgetDigits(): void {
  clearTimeout(timer);
  digits = "";
}

addEventListener("pointerdown", forgetDigits);

export function onKey(event: KeyboardEvent, { prompt, canGoBack, at }: PlayState): void {
  const isTyping = event.target instanceof Element && event.target.matches("input, select");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || event.key === "Shift") return;
  const typed = digits + event.key;
  forgetDigits();
  if (prompt.kind === "menu" && /^\d+$/.test(typed)) {
    if (!event.repeat) pick(typed, event.currentTarget.querySelectorAll(".offered button"));
  } else if (event.key === "b" && canGoBack) void step({ kind: "back" });
  else if (event.key === "r" && at !== null) void step({ kind: "restart" });
  else return;
  event.preventDefault();
  event.stopPropagation();
}

function pick(typed: string, choices: NodeListOf<HTMLElement>): void {
  const choice = choices[Number(typed) - 1];
  if (!choice || Number(typed) * 10 > choices.length) {
    choice?.click();
    return;
  }
  // With the focus on it, Enter picks it at once.
  choice.focus();
  digits = typed;
  timer = setTimeout(() => {
    forgetDigits();
    if (choice.isConnected) choice.click();
  }, DIGIT_WAIT_MS);
}
