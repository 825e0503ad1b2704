// Sets, lists and `[for]` choices, on a page.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  build,
  choices,
  keys,
  open,
  press,
  rebuild,
  rows,
  showWorkings,
  visit,
} from "./reader.mjs";
import { Folder } from "./support.mjs";

const TOOLS = "enum Tool: saw, awl, bench_vice\n";
const answers = (page) => page.locator("details");

test("a set is ticked, and can be changed after a reload", async (t) => {
  const script = `${TOOLS}query kit() -> set of Tool\n* Use {tool}. [for tool in kit()]\n* Go.`;
  const page = await open(t, build({ "main.wag": script }));
  await page.getByLabel("bench vice").check();
  await page.getByLabel("saw").check();
  await press(page, "Answer");
  assert.deepEqual(await rows(page), ["Kit? saw, bench vice"]);
  assert.deepEqual(await choices(page), ["Use saw.", "Use bench_vice.", "Go."]);
  await visit(page);
  await page.getByText("Answers", { exact: true }).click();
  await answers(page).getByRole("group", { name: "Kit?" }).getByLabel("saw").uncheck();
  assert.deepEqual(await choices(page), ["Use bench_vice.", "Go."]);
});

test("a list is typed an item a line, and may be empty", async (t) => {
  const script = `${TOOLS}query names() -> list of text
query sums() -> list of int
query order() -> list of Tool
query flags() -> list of bool
query none() -> list of float
: {count(names())} names, {last(sums())}, {order()}, {flags()}, {count(none())}.`;
  const page = await open(t, build({ "main.wag": script }));
  await page.getByRole("textbox").focus();
  for (const typed of ["Rusk, Ida\n\nNo 1\n", "1\n9007199254740993", "Bench vice\nsaw\nsaw"]) {
    await keys(page, typed);
    await press(page, "Answer");
  }
  await keys(page, "yes\nperhaps");
  await press(page, "Answer");
  assert.equal(
    await page.locator("form [role=alert]").textContent(),
    "(Yes, No) One on each line.",
  );
  await page.locator("form textarea").fill("yes\nfalse");
  await press(page, "Answer");
  await press(page, "Answer");
  await visit(page);
  const line = "2 names, 9007199254740993, bench_vice, saw, saw, true, false, 0.";
  assert.deepEqual((await rows(page)).slice(-3), ["None? —", line, "The end"]);
});

test("stand-ins and externs may be lists, and calls differ by their lists", async (t) => {
  const script = `extern bag: list of text = list("a, b")
query fits(things: list of text) -> bool
set bag += "c"
: {count(bag)} {fits(list("a,b"))} {fits(list("a", "b"))}
* Go. [#with: {bag}]`;
  const page = await open(t, build({ "main.wag": script }));
  await keys(page, "12");
  assert.equal((await rows(page)).at(-1), "2 true false");
  await showWorkings(page);
  assert.deepEqual(await choices(page), ["Go.with: a, b, c"]);
  await page.getByText("Answers", { exact: true }).click();
  assert.equal(await answers(page).getByLabel("Bag?").inputValue(), "a, b\nc");
});

test("a picked item stays that item when the story is reworded", async (t) => {
  const script = (verb) =>
    `* ${verb} {n}. [for n in range(1, 3)] [@pick]\n* Go. [@go]\n: Done. [@done]`;
  const folder = new Folder({ "main.wag": script("Take") });
  const page = await open(t, rebuild(folder));
  await press(page, "Take 3.");
  folder.write("main.wag", script("Grab"));
  await visit(page, rebuild(folder));
  assert.equal((await rows(page))[0], "Grab 3.");
});
