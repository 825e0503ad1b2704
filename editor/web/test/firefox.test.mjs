// The editor's main path, in a second browser.

import assert from "node:assert/strict";
import test from "node:test";
import { launch } from "puppeteer-core";
import { expectFile } from "./graph.mjs";
import { pathOf, serveProject } from "./support.mjs";

test("in Firefox, a dialogue is written, reloaded, corrected, played and undone", async (t) => {
  const project = await serveProject(t, {});
  // Playwright drives only its own build of Firefox, so Puppeteer drives the system's.
  const browser = await launch({
    browser: "firefox",
    executablePath: pathOf("firefox-esr"),
    defaultViewport: { width: 1500, height: 950 },
  });
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  const { keyboard } = page;
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => dialog.accept());
  const sees = (selector) => page.waitForSelector(selector);
  const click = (within, text, count = 1) =>
    page.locator(`${within} ::-p-text(${text})`).click({ count });
  const control = async (key) => {
    await keyboard.down("Control");
    await keyboard.press(key);
    await keyboard.up("Control");
  };
  const expectInn = (expected) => expectFile(project, "inn.wag", expected);
  const closed = () => page.waitForSelector(".draft", { hidden: true });

  await page.goto(project.url.href);
  await click(".welcome", "Write the first dialogue");
  await sees("dialog input:focus");
  await keyboard.type("inn\nIda: What will it be?\n*Ale.");
  await control("Enter");
  await keyboard.type(":We are out.\n\n\n");
  await expectInn("== start\nIda: What will it be?\n* Ale. [once]\n    Ida: We are out.\n");
  await closed();

  await click(".card", "We are out.", 2);
  await sees(".draft textarea:focus");
  await keyboard.type(" Come ba");
  await page.reload();
  await click(".tray", "Go back to it");
  await sees(".draft textarea:focus");
  await control("k");
  await sees("dialog input:focus");
  await keyboard.press("Escape");
  await sees(".draft textarea:focus");
  await keyboard.type("ck later.\n\n\n");
  await expectInn(/We are out\. Come back later\.\n/);
  await closed();

  await keyboard.type("i1 >\n");
  await sees(".inspector .refusal");
  await keyboard.type(" 0");
  await click(".card", "What will it be?");
  await expectInn(/later\. \[if 1 > 0\]/);

  await keyboard.press("p");
  await click(".play .prompt", "Ale.");
  await sees(".play ::-p-text(Come back later.)");

  await click(".card", "What will it be?");
  await keyboard.press("t");
  await sees(".cm-content:focus");
  await keyboard.type("Cook: Soup!\n");
  await sees(".card ::-p-text(Soup!)");
  await expectInn(/start\nCook: Soup!\nIda: What/);
  await control("g");
  await sees("#canvas:focus");
  await control("z");
  await sees(".toasts ::-p-text(Undid)");
  assert.doesNotMatch(project.read("inn.wag"), /Soup!\n/);
  assert.deepEqual(faults, []);
});
