// Finds and handles things on the canvas.

import assert from "node:assert/strict";
import { eventually } from "./support.mjs";

export const card = (page, name) => page.getByRole("tree", { name, exact: true });
export const row = (within, text) => within.locator(".card .row").filter({ hasText: text });
export const draft = (page) => page.locator(".draft");
export const words = (page) => draft(page).getByLabel("Text");
export const tray = (page) => page.getByRole("region", { name: "Not saved" });

/** Waits until a file, without its ids and fingerprints, matches. */
export function expectFile({ read }, name, expected) {
  return eventually(() => {
    const text = read(name).replace(/ \[(@|over )\w+\]/g, "");
    if (expected instanceof RegExp) assert.match(text, expected);
    else assert.equal(text, expected);
  });
}

export async function drag(page, from, to) {
  await from.hover();
  await page.mouse.down();
  const { x, y, width = 0, height = 0 } = to.boundingBox ? await to.boundingBox() : to;
  await page.mouse.move(x + width / 2, y + height * 0.7, { steps: 5 });
  await page.mouse.up();
}

/** Keeps edits from the server until the returned function is called. */
export async function holdEdits(page) {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await page.route("**/api/edit", (route) => released.then(() => route.continue()));
  return release;
}
