import assert from "node:assert/strict";
import test from "node:test";
import { card, drag, expectFile, holdEdits, row, words } from "./graph.mjs";
import { openEditor } from "./support.mjs";

const A = "== start\nIda: Rain again. [@rain]\nIda: Good for ducks. [@ducks]\n";
const START = { "chinwag.toml": 'start = "c"\n' };

test("a line of A is changed from C in C's file alone, and then reverted", async (t) => {
  const files = {
    ...START,
    "a.wag": A,
    "b.wag": "use a as inner\n\n== start\n-> inner\n",
    "c.wag": "use b as outer\n\n== start\n-> outer\n",
  };
  const editor = await openEditor(t, files);
  const { page } = editor;
  await page.getByLabel("Open outer").click();
  await page.getByLabel("Open inner").click();
  await page.getByRole("note").getByText("overrides in c").waitFor();
  await row(page, "Rain again.").dblclick();
  await words(page).fill("Snow again.");
  await page.keyboard.press("Enter");
  await expectFile(editor, "c.wag", /^use b as outer\n {4}reword inner@rain: Snow again\.\n/);
  assert.equal(editor.read("a.wag"), files["a.wag"]);
  assert.equal(editor.read("b.wag"), files["b.wag"]);

  await page.reload();
  assert.equal(await row(page, "Snow again.").getAttribute("data-standing"), "changed");
  assert.equal(await row(page, "ducks").getAttribute("data-standing"), "inherited");
  await page.getByLabel("Revert: reworded by c").click();
  await row(page, "Rain again.").waitFor();
  for (const [name, text] of Object.entries(files)) assert.equal(editor.read(name), text);

  await page.getByRole("button", { name: "Open the module itself" }).click();
  await page.getByRole("note").waitFor({ state: "detached" });
  await page.goBack();
  await page.getByRole("note").waitFor();
});

test("a module is dropped in, and a link is dragged to it from another", async (t) => {
  const editor = await openEditor(t, {
    ...START,
    "a.wag": A,
    "b.wag": "param who: speaker\n\n== start\nwho: Umbrellas! [@cry]\n",
    "c.wag": "use a as weather\n\n== start\n-> weather\n",
  });
  const { page } = editor;
  await page
    .getByRole("treeitem", { name: "b", exact: true })
    .dragTo(page.locator("#canvas"), { targetPosition: { x: 300, y: 480 } });
  await page.getByLabel("who (speaker)").fill("Pedlar");
  await page.keyboard.press("Enter");
  await expectFile(editor, "c.wag", /use b\(who = "?Pedlar"?\)/);
  await expectFile(editor, "c.layout", /b -?\d+ -?\d+/);

  await card(page, "Used module weather").getByRole("button", { name: "start" }).click();
  const dot = row(page, "Good for ducks.").locator(".link-dot");
  await drag(page, dot, card(page, "Used module b").locator(".row"));
  await expectFile(editor, "c.wag", /use a as weather\n {4}redirect @ducks -> b/);
  assert.equal(editor.read("a.wag"), A);
});

test("a double click on a revert leaves the next override alone", async (t) => {
  const kept = "    remove @ducks\n\n== start\n-> a\n";
  const editor = await openEditor(t, {
    ...START,
    "a.wag": A,
    "c.wag": `global wet = true\nuse a\n    guard @rain [if wet]\n${kept}`,
  });
  const { page } = editor;
  await page.getByLabel("Open a").click();
  await row(page, "Rain again.").click();
  const release = await holdEdits(page);
  await page.getByRole("button", { name: "Revert", exact: true }).dblclick();
  release();
  await page.getByText("your edit was not made").waitFor();
  assert.equal(editor.read("c.wag"), `global wet = true\nuse a\n${kept}`);
});
