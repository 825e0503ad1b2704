// The page's main path, in a second browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { FERRY, Folder, launchFirefox } from "./support.mjs";

test("in Firefox, a reader chooses, answers, comes back and reaches an end", async (t) => {
  const folder = new Folder({
    "door/main.wag": "query age() -> int\n: Age {age()}, in <color white>white</color>.\n* Go.\n",
  });
  folder.chinwag("fmt", "door");
  folder.chinwag("build", "door", "--html", "-o", "door.html");
  folder.chinwag("build", FERRY, "--html", "-o", "ferry.html");
  const browser = await launchFirefox();
  t.after(() => browser.close());
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  const visit = async (name) => {
    await page.goto(pathToFileURL(`${folder.path}/${name}`).href);
    await page.waitForSelector(".chinwag");
  };
  const rows = () => page.$$eval("[role=log] > p", (all) => all.map((it) => it.textContent));
  const press = async (text, count = 1) => {
    await page.waitForSelector(".chinwag:not(.chinwag-settling)");
    await page.locator(`button ::-p-text(${text})`).click({ count });
  };

  await visit("ferry.html");
  const opening = await rows();
  await page.keyboard.press("3");
  const withTib = await rows();
  assert.match(withTib[2], /^Tib Eels!/);
  await press("What are you selling?", 2);
  assert.equal(await page.$$eval(".chinwag-choice", (all) => all.length), 2);
  await visit("ferry.html");
  await press("Back");
  assert.deepEqual(await rows(), withTib);
  await page.select("header select", "ar");
  assert.doesNotMatch((await rows()).join(""), /[a-z]/);
  await page.select("header select", "en");
  await press("Back");
  await press("Give up");
  assert.equal((await rows()).at(-1), "The end");
  await press("Play again");
  assert.deepEqual(await rows(), opening);

  await visit("door.html");
  await page.type("form input", "٢١");
  await page.keyboard.press("Enter");
  assert.equal((await rows()).at(-1), "Age 21, in white.");
  assert.match(
    await page.$eval("[data-tag]", (it) => getComputedStyle(it).color),
    /^oklch\(0\.48 /,
  );
  await press("Go.");
  assert.equal((await rows()).at(-1), "The end");
  assert.deepEqual(errors, []);
});
