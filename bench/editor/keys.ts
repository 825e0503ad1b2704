// Times edits in the graph, from Enter to the frame that shows the saved row. The scripts take turns.
// keys.js CHROMIUM CHINWAG ROUNDS SCRIPT…

import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Page } from "playwright-core";
import { report, type Session } from "./session.js";

/** The first rounds warm the browser's compiler up, and are not counted. */
const WARM_UP = 2;
/** A writer takes longer than this to type a line, so no edit waits for the one before. */
const PAUSE_MS = 500;
const PATIENCE_MS = 120_000;

/** The key that opens the fields on the selected row, and what is typed before the new words. */
const EDITS = { reword: ["Enter", " "], add: ["a", "Vesna: "] } as const;
type Edit = keyof typeof EDITS;

interface Desk {
  page: Page;
  script: string;
  /** In seconds. */
  times: Record<Edit, number[]>;
}

/** Opens a script's project, and selects a plain line in the middle of the script. */
async function open({ newPage, serve }: Session, script: string): Promise<Desk> {
  const lines = [...readFileSync(script, "utf8").matchAll(/^ +\w+: ([^{[]{30,}) \[@/gm)];
  const words = lines[lines.length >> 1]?.[1];
  if (!words) throw new Error(`${script} has no plain line`);
  const page = await newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  await page.goto(await serve(dirname(script)));
  await page.locator(".card").first().waitFor();
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").and(page.locator(".picker input")).fill(words);
  await page.keyboard.press("Enter");
  await page.locator(".row[aria-selected=true]", { hasText: words }).waitFor();
  return { page, script, times: { reword: [], add: [] } };
}

/** Runs in the page. A card's rows are drawn only from the server's graph, never from the fields. */
function watchFor(words: string): { seconds: Promise<number> } {
  const seconds = new Promise<number>((resolve) => {
    let pressed = Number.NaN;
    addEventListener("keydown", (key) => (pressed = key.timeStamp), { capture: true, once: true });
    const observer = new MutationObserver(() => {
      const rows = [...document.querySelectorAll(".card .row")];
      if (!rows.some((row) => row.textContent.includes(words))) return;
      observer.disconnect();
      // A message that is posted as a frame begins arrives once that frame is painted.
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve((performance.now() - pressed) / 1000);
      requestAnimationFrame(() => port2.postMessage(null));
    });
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
  });
  return { seconds };
}

async function time({ page, script }: Desk, edit: Edit, words: string): Promise<number> {
  const [key, lead] = EDITS[edit];
  await page.keyboard.press(key);
  await page.locator(".draft :focus").waitFor();
  await page.keyboard.insertText(lead + words);
  await page.waitForTimeout(PAUSE_MS);
  const watch = await page.evaluateHandle(watchFor, words);
  await page.keyboard.press(edit === "add" ? "Enter" : "Shift+Enter");
  const seconds = await watch.evaluate((it) => it.seconds);
  if (!readFileSync(script, "utf8").includes(words)) throw new Error(`${script} was not saved`);
  // Enter after a new line opens the next.
  if (edit === "add") await page.keyboard.press("Escape");
  await page.locator(".draft").waitFor({ state: "detached" });
  return seconds;
}

await report(async (session, [rounds, ...scripts]) => {
  const desks: Desk[] = [];
  for (const script of scripts) desks.push(await open(session, script));
  for (let round = -WARM_UP; round < Number(rounds); round++) {
    for (const edit of ["reword", "add"] as const) {
      for (const desk of desks) {
        const seconds = await time(desk, edit, `Once more, ${edit} ${round + WARM_UP}.`);
        if (round >= 0) desk.times[edit].push(seconds);
      }
    }
  }
  return desks.map((it) => it.times);
});
