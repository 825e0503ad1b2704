// A page has no game, so it keeps the externs and answers itself.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { build, choices, keys, open, press, rebuild, rows, visit } from "./reader.mjs";
import { CHINWAG, Folder } from "./support.mjs";

const MINE = `extern gold: int = 0
== start
: You have {gold}.
* Dig.
    set gold += 5
    -> start
* Retire. [if gold >= 5]
    end rich
`;
const DOOR = `query has(item: text) -> bool = false
: A door.
* Unlock it. [if has("key")]
    end inside
* Leave.
`;
const answer = (page, name) => page.locator("details").getByLabel(name);

function toldBy(files) {
  const folder = new Folder(files);
  folder.chinwag("fmt");
  const args = ["build", "--html", "-o", "page.html"];
  return spawnSync(CHINWAG, args, { cwd: folder.path, encoding: "utf8" }).stderr;
}

test("an extern keeps what is set, through a reload, Back and a change", async (t) => {
  const page = await open(t, build({ "main.wag": MINE }));
  await keys(page, "11");
  await visit(page);
  assert.equal((await rows(page)).at(-1), "You have 10.");
  await press(page, "Back");
  await keys(page, "1");
  assert.equal((await rows(page)).at(-1), "You have 10.");
  await page.getByText("Answers", { exact: true }).click();
  await answer(page, "Gold?").fill("2");
  await page.keyboard.press("Enter");
  assert.deepEqual([(await rows(page)).at(-1), await choices(page)], ["You have 2.", ["Dig."]]);
  await press(page, "Dig.");
  await press(page, "Retire.");
  await press(page, "Play again");
  assert.deepEqual(await rows(page), ["You have 0."]);
});

test("a stand-in can be changed, and stays so after Back and a restart", async (t) => {
  const page = await open(t, build({ "main.wag": DOOR }));
  assert.deepEqual(await choices(page), ["Leave."]);
  await press(page, "Leave.");
  await press(page, "Back");
  await page.getByText("Answers", { exact: true }).click();
  await answer(page, "Has key?").selectOption("Yes");
  assert.deepEqual(
    [await rows(page), await choices(page)],
    [["A door."], ["Unlock it.", "Leave."]],
  );
  await press(page, "Leave.");
  await press(page, "Play again");
  await visit(page);
  assert.deepEqual(await choices(page), ["Unlock it.", "Leave."]);
});

test("a question is put plainly and once, and Back puts it again", async (t) => {
  const script = `query has_item(name: text) -> bool
== start
* Open. [if has_item("key")]
* Wait.
    -> start
`;
  const page = await open(t, build({ "main.wag": script }));
  assert.equal(await page.locator(".chinwag-prompt > p").textContent(), "Has item key?");
  assert.deepEqual(await choices(page), ["Yes", "No"]);
  await keys(page, "211");
  assert.deepEqual(await rows(page), ["Has item key? No", "Wait.", "Wait."]);
  for (let step = 0; step < 3; step++) await press(page, "Back");
  await keys(page, "1");
  assert.deepEqual(await choices(page), ["Open.", "Wait."]);
});

test("a number is read as the reader's language writes it", async (t) => {
  const script =
    "command measure() -> float\nvar x = 0.0\n== start\nset x = do measure()\n: {x * 2}\n-> start\n";
  const page = await open(t, build({ "main.wag": script }));
  for (const [typed, doubled] of [
    ["1,5", "3"],
    ["٥", "10"],
    ["٢٫٥", "5"],
    ["1,500", "3000"],
    ["-0.25", "-0.5"],
  ]) {
    await page.getByRole("textbox").fill(typed);
    await page.keyboard.press("Enter");
    assert.equal((await rows(page)).at(-1).replace(",", ""), doubled);
  }
});

test("a kept answer whose type an edit has changed is asked for again", async (t) => {
  const folder = new Folder({
    "main.wag": "query age() -> text\n== start\n: {age()}\n* On.\n    -> start\n",
  });
  const page = await open(t, rebuild(folder));
  await page.getByRole("textbox").fill("old");
  await page.keyboard.press("Enter");
  folder.write("main.wag", String(folder.read("main.wag")).replace("-> text", "-> int"));
  await visit(page, rebuild(folder));
  await press(page, "On.");
  assert.match(await page.locator("form").textContent(), /Age\? Type a whole number/);
});

test("a menu with many stand-ins comes at once", async (t) => {
  const menu = Array.from({ length: 45 }, (_, n) => `* Item ${n}. [if has(${n})]\n`).join("");
  const page = await open(t, build({ "main.wag": `query has(n: int) -> bool = true\n${menu}` }));
  assert.equal((await choices(page)).length, 45);
});

test("the build warns of an ending that the stand-ins lock away, and of no other", () => {
  const locked = toldBy({ "main.wag": DOOR });
  assert.match(locked, /lock the ending `inside` away.*main\.wag:4.*`has\("key"\) = true`/s);
  const unnamed = toldBy({ "main.wag": DOOR.replace("end inside", ": Home at last.") });
  assert.match(unnamed, /lock this ending away.*main\.wag:4/s);
  const poor = MINE.replace("* Dig.", "* Dig. [once]").replace(">= 5", ">= 6").concat("* Go.\n");
  assert.match(toldBy({ "main.wag": poor }), /lock the ending `rich` away/);
  for (const open of [MINE, DOOR.replace(" = false", ""), DOOR.replace("false", "true")]) {
    assert.doesNotMatch(toldBy({ "main.wag": open }), /lock/);
  }
});

test("the build says which languages lack the page's own words", () => {
  const welsh = { "main.wag": ": Helo.\n", "chinwag.toml": 'language = "cy"\n' };
  assert.match(toldBy(welsh), /no words of its own in `cy`.*\[page\.words\.cy\]/s);
  for (const [settings, told] of [
    ['[page.words.cy]\nbak = "Nôl"', /no word `bak`.*`back`/s],
    ['[page.questions.cy]\nhas = "?"', /no query, command or extern `has`/],
    ['[page.words]\nback = "Nôl"', /must be a table/],
  ]) {
    assert.match(toldBy({ ...welsh, "chinwag.toml": settings }), told);
  }
});
