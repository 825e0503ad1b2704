// Builds pages, and uses them in Chromium as a reader does.

import assert from "node:assert/strict";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { Folder, launch } from "./support.mjs";

const browser = await launch();
after(() => browser.close());

/** Stamps a folder's scripts, and gives the address of its page. */
export function rebuild(folder, ...args) {
  folder.chinwag("fmt");
  folder.chinwag("build", "--html", "-o", "page.html", ...args);
  return pathToFileURL(`${folder.path}/page.html`).href;
}

/** With no files, the project is the first argument. */
export function build(files, ...args) {
  const folder = new Folder(files);
  if (Object.keys(files).length > 0) return rebuild(folder, ...args);
  folder.chinwag("build", "--html", "-o", "page.html", ...args);
  return pathToFileURL(`${folder.path}/page.html`).href;
}

export async function visit(page, url = page.url()) {
  await page.goto(url);
  await page.locator(".chinwag-prompt").waitFor();
  return page;
}

/** In a browser of its own. The test fails if a page reports an error, or asks for another file. */
export async function open(t, url, { prepare = () => {}, ...settings } = {}) {
  const context = await browser.newContext({ reducedMotion: "reduce", ...settings });
  const troubles = [];
  context.on("weberror", (error) => troubles.push(error.error().message));
  context.on("console", (message) => troubles.push(message.text()));
  context.on("request", (request) => request.isNavigationRequest() || troubles.push(request.url()));
  t.after(() => context.close().then(() => assert.deepEqual(troubles, [])));
  await context.addInitScript(prepare);
  return visit(await context.newPage(), url);
}

export const PHONE = { viewport: { width: 390, height: 700 }, hasTouch: true, isMobile: true };

export const rows = (page) => page.getByRole("log").locator("p").allTextContents();
export const choices = (page) => page.locator("li > button > span").allTextContents();
export const notice = (page) => page.getByRole("status").textContent();
export const press = (page, name) => page.getByRole("button", { name }).click();
export const showWorkings = (page) => page.getByLabel("Show the workings").check();
export const keys = (page, typed) => page.keyboard.type(typed);
