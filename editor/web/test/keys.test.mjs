// Keys go where the writer is looking.

import assert from "node:assert/strict";
import test from "node:test";
import { draft, expectFile, holdEdits, row } from "./graph.mjs";
import { eventually, openEditor } from "./support.mjs";

const INN = "== start\n* Ale. [@ale]\nIda: Evening. [@hello]\n";

test("R restarts a playtest, though a row was clicked; only Alt+R reverts", async (t) => {
  const inn = "use chat\n    reword @hi: Reworded.\n\n== start\ncall chat\n";
  const editor = await openEditor(t, {
    "chinwag.toml": 'start = "inn"',
    "inn.wag": inn,
    "chat.wag": "== start\nIda: Hi. [@hi]\nIda: Bye. [@bye]\n",
  });
  const { page } = editor;
  const play = page.getByRole("region", { name: "Playtest" });
  await play.getByRole("button", { name: "Play", exact: true }).click();
  await row(page, "Reworded.").click();
  const sent = page.waitForRequest(/api\/(play|edit)$/);
  await page.keyboard.press("r");
  assert.equal((await sent).postDataJSON().action?.kind, "restart");
  await play.locator(":focus").waitFor();
  assert.equal(editor.read("inn.wag"), inn);
  await row(page, "Reworded.").click();
  await page.keyboard.press("Alt+r");
  await eventually(() => assert.doesNotMatch(editor.read("inn.wag"), /reword/));
});

test("T takes the caret to the text, a search gives it back, and Ctrl+G leaves", async (t) => {
  const editor = await openEditor(t, { "inn.wag": INN });
  const { page } = editor;
  const { keyboard } = page;
  await row(page, "Evening.").click();
  await keyboard.press("t");
  assert.equal(await page.locator("#canvas:focus").count(), 0);
  await page.locator(".cm-content:focus").waitFor();
  await keyboard.press("Control+k");
  await keyboard.press("Escape");
  await keyboard.press("Delete");
  await keyboard.type("A");
  await expectFile(editor, "inn.wag", /\nAda: Evening\.\n/);

  await keyboard.press("Control+g");
  await page.locator("#canvas:focus").waitFor();
  assert.equal(await page.locator(".cm-search").count(), 0);
  await row(page, "Ale.").click();
  await keyboard.press("Escape");
  await page.getByRole("heading", { name: "Declarations" }).waitFor();
});

test("typing that goes on after Enter in an old row is the next row, and no command", async (t) => {
  const editor = await openEditor(t, { "inn.wag": "== start\nIda: Evening.\n" });
  const { keyboard } = editor.page;
  await row(editor.page, "Evening.").dblclick();
  await keyboard.type(" Sit.\n");
  await expectFile(editor, "inn.wag", /Evening\. Sit\./);
  await keyboard.type("Boo");
  await keyboard.press("Backspace");
  await keyboard.type(": Then go north.\n");
  await expectFile(editor, "inn.wag", "== start\nIda: Evening. Sit.\nBo: Then go north.\n");
});

test("the keys work as soon as a project opens", async (t) => {
  const { page } = await openEditor(t, { "inn.wag": "== start\nIda: Evening.\n" });
  await row(page, "Evening.").waitFor();
  await page.locator("#canvas:focus").waitFor();
  await page.keyboard.press("m");
  await page.getByRole("dialog", { name: "New module" }).waitFor();
});

test("Backspace deletes no row after Enter in a clicked field, or a button of the top bar", async (t) => {
  const editor = await openEditor(t, { "inn.wag": INN });
  const { page } = editor;
  const { keyboard } = page;
  await row(page, "Evening.").click();
  await page.getByLabel("Note for translators").click();
  await keyboard.type("Low..\n");
  await row(page, "Low..").waitFor();
  await keyboard.press("Backspace");
  await page.getByRole("tab", { name: "Text" }).click();
  await page.locator(".cm-line", { hasText: /Low\.$/ }).click();
  await keyboard.press("End");
  await page.getByRole("button", { name: "Search" }).click();
  await keyboard.press("Escape");
  await keyboard.press("Backspace");
  await expectFile(editor, "inn.wag", "== start\n* Ale.\n/// Low\nIda: Evening.\n");
});

test("rows move in and out without brackets, or with brackets that need AltGr", async (t) => {
  const editor = await openEditor(t, { "inn.wag": INN });
  const { page } = editor;
  const isAt = async (depth) => {
    await row(page, "Evening.")
      .and(page.locator(`[data-depth="${depth}"]`))
      .waitFor();
    await expectFile(editor, "inn.wag", depth ? /\n +Ida/ : /\nIda/);
  };
  await row(page, "Evening.").click();
  await page.keyboard.press("Shift+ArrowRight");
  await isAt(1);
  await page.keyboard.press("Shift+ArrowLeft");
  await isAt(0);
  const altGr = { key: "]", code: "Digit9", ctrlKey: true, altKey: true };
  await page.locator("#canvas").dispatchEvent("keydown", altGr);
  await isAt(1);
});

test("after a row taller than the window, the next opens in sight", async (t) => {
  const tall = "and on it went ".repeat(300).trim();
  const { page } = await openEditor(t, { "inn.wag": `== start\nIda: ${tall}\n` });
  const isInSight = () =>
    eventually(async () => {
      const [box, stage] = [
        await draft(page).boundingBox(),
        await page.locator(".stage").boundingBox(),
      ];
      assert.ok(box.y >= stage.y && box.y + box.height <= stage.y + stage.height, `at ${box.y}`);
    });
  await row(page, "and on").waitFor();
  for (const key of ["Control+g", "ArrowDown", "ArrowDown", "a"]) await page.keyboard.press(key);
  await isInSight();
  await page.keyboard.press(":");
  await page.keyboard.insertText(`${tall} again`);
  await isInSight();
  const release = await holdEdits(page);
  await page.keyboard.press("Enter");
  await isInSight();
  release();
  await row(page, "went again").waitFor();
  await isInSight();
});
