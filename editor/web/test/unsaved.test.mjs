// Typed text is saved, or it stays on screen with the reason.

import assert from "node:assert/strict";
import { closeSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { draft, expectFile, holdEdits, row, tray, words } from "./graph.mjs";
import { eventually, openEditor } from "./support.mjs";

const INN = "global gold = 1\n== start\nIda: Evening. [@hello]\nIda: Mind the step. [@step]\n";
const YARD = "== start\nBo: Geese about. [@geese]\n";

async function openInn(t, inn = INN) {
  const files = { "chinwag.toml": 'start = "inn"', "inn.wag": inn, "yard.wag": YARD };
  const editor = await openEditor(t, files);
  const { page } = editor;
  return {
    ...editor,
    keyboard: page.keyboard,
    onlyIf: page.getByLabel("Only if", { exact: true }),
    inTray: (text) => tray(page).getByRole("listitem").filter({ hasText: text }),
    expectInn: (expected) => expectFile(editor, "inn.wag", expected),
    async addLine() {
      await draft(page).waitFor({ state: "detached" });
      await row(page, "Mind the step.").click();
      await page.keyboard.press("a");
      await draft(page).waitFor();
    },
    async typeInText(after, typed) {
      await page.getByRole("tab", { name: "Text" }).click();
      await page.locator(".cm-line", { hasText: after }).click();
      await page.keyboard.press("End");
      await page.keyboard.insertText(typed);
    },
  };
}

test("whatever is typed or pasted into Speaker becomes a line, or stays", async (t) => {
  const { page, keyboard, addLine, expectInn } = await openInn(t);
  await addLine();
  await keyboard.type("It was a dark night.");
  await row(page, "Evening.").click();
  await expectInn(/step\.\n(: )?It was a dark night\.\n/);

  for (const [pasted, written] of [
    ["Tom: Hello.", /step\.\nTom: Hello\.\n/],
    ["太郎：やあ", /step\.\n太郎: やあ\n/],
  ]) {
    await addLine();
    await keyboard.insertText(pasted);
    await keyboard.type("\n\n");
    await expectInn(written);
  }

  await addLine();
  await keyboard.type("First.\nSecond.\nThird.\n\n");
  await expectInn(/step\.\n(: )?First\.\n(: )?Second\.\n(: )?Third\.\n/);

  await addLine();
  await keyboard.type("a cold wind\n\n");
  await draft(page).getByText("with nothing to say").waitFor();
  assert.equal(await words(page).inputValue(), "a cold wind");
  await keyboard.type("\n\n");
  await expectInn(/step\.\n(: )?a cold wind\n/);

  await addLine();
  await page.evaluate(() => navigator.clipboard.writeText("Ann: One.\r\n\r\nBo: Two."));
  await keyboard.press("ControlOrMeta+v");
  await keyboard.type("\n\n");
  await expectInn(/step\.\nAnn: One\.\nBo: Two\.\n/);
});

test("a refused field is saved once it is corrected, and waits if it is not", async (t) => {
  const { page, onlyIf, inTray, expectInn } = await openInn(t);
  await row(page, "Evening.").click();
  await onlyIf.fill("gg > 0");
  await onlyIf.press("Enter");
  await page.locator(".inspector .refusal").waitFor();
  await onlyIf.fill("gold > 0");
  await row(page, "Mind the step.").click();
  await expectInn(/Evening\. \[if gold > 0\]/);

  await onlyIf.fill("silver > 0");
  await row(page, "Evening.").click();
  await inTray("silver > 0").getByText("Nothing is named").waitFor();
  await inTray("silver > 0").getByRole("button", { name: "Go back" }).click();
  await onlyIf.and(page.locator(":focus")).waitFor();
  assert.equal(await onlyIf.inputValue(), "silver > 0");
  await onlyIf.fill("gold > 5");
  await onlyIf.press("Enter");
  await expectInn(/step\. \[if gold > 5\]/);
  await tray(page).waitFor({ state: "detached" });
});

test("so is a refused row, and it does not block the others", async (t) => {
  const { page, inTray, expectInn } = await openInn(t);
  await row(page, "Evening.").dblclick();
  await words(page).fill("You have {gg}.");
  await words(page).press("Enter");
  await draft(page).getByRole("alert").waitFor();
  await words(page).fill("You have {gold}.");
  await row(page, "Mind the step.").click();
  await expectInn(/You have \{gold\}\./);

  await draft(page).waitFor({ state: "detached" });
  await row(page, "You have").dblclick();
  await words(page).fill("You owe {debt}.");
  await words(page).press("Enter");
  await draft(page).getByRole("alert").waitFor();
  await row(page, "Mind the step.").dblclick();
  await inTray("You owe {debt}.").waitFor();
  await words(page).fill("Mind the cat.");
  await inTray("You owe").getByRole("button", { name: "Go back" }).click();
  await eventually(async () => assert.equal(await words(page).inputValue(), "You owe {debt}."));
  await words(page).fill("You owe nothing.");
  await words(page).press("Enter");
  await expectInn(/Ida: You owe nothing\.\nIda: Mind the cat\.\n$/);
});

test("a refused row that is scrolled out of sight is listed", async (t) => {
  const { page, inTray } = await openInn(t);
  await row(page, "Evening.").dblclick();
  await page.keyboard.type(" {debt}\n");
  await draft(page).getByRole("alert").waitFor();
  await page.mouse.move(300, 120);
  await page.mouse.wheel(0, 3000);
  await inTray("{debt}").getByRole("button", { name: "Go back" }).click();
  await tray(page).waitFor({ state: "detached" });
  assert.equal(await words(page).inputValue(), "Evening. {debt}");
});

test("rows typed while the last is still being saved go each to its own place", async (t) => {
  const { page, keyboard, expectInn } = await openInn(t);
  await row(page, "Mind the step.").dblclick();
  const release = await holdEdits(page);
  await keyboard.type(" Now.");
  await row(page, "Evening.").click();
  await keyboard.type("aBo: One.\n\nBo: Two.");
  await page.locator(".card header .name").click();
  await keyboard.type("cLeave");
  release();
  await eventually(async () => assert.equal(await words(page).inputValue(), "Leave"));
  await keyboard.type(".\n\n");
  await expectInn(/Evening\.\nBo: One\.\nBo: Two\.\nIda: Mind the step\. Now\.\n\* Leave\. /);
});

test("a row that is opened again while it is being saved has its new words", async (t) => {
  const { page, keyboard, expectInn } = await openInn(t);
  await row(page, "Evening.").dblclick();
  const release = await holdEdits(page);
  await keyboard.type(" One.");
  for (const key of ["Control+g", "Enter"]) await keyboard.press(key);
  await keyboard.type(" Two.");
  release();
  await eventually(async () => assert.equal(await words(page).inputValue(), "Evening. One. Two."));
  await keyboard.press("Enter");
  await expectInn(/Evening\. One\. Two\.\n/);
});

test("a search in mid-edit leaves the words to their own row and file", async (t) => {
  const { page, keyboard, read, expectInn } = await openInn(t);
  await row(page, "Evening.").dblclick();
  await keyboard.type(" Come");
  await keyboard.press("Control+k");
  await keyboard.press("Escape");
  await keyboard.type(" in.");
  await draft(page).getByLabel("Speaker").fill("Cook");
  const release = await holdEdits(page);
  await keyboard.press("Control+k");
  await keyboard.type("geese\n");
  await row(page, "Geese about.").waitFor();
  release();
  await expectInn(/Cook: Evening\. Come in\.\n/);
  await draft(page).waitFor({ state: "detached" });
  assert.equal(read("yard.wag"), YARD);
});

test("a note keeps its rows", async (t) => {
  const { page, keyboard, expectInn } = await openInn(
    t,
    "/// Tired.\n/// Slowly.\nIda: Evening.\n",
  );
  await row(page, "Evening.").click();
  await page.getByLabel("Note for translators").focus();
  await keyboard.press("ControlOrMeta+End");
  await keyboard.type(" Low.");
  await keyboard.press("Shift+Enter");
  await keyboard.type("Sighs.\n");
  await expectInn("/// Tired.\n/// Slowly. Low.\n/// Sighs.\nIda: Evening.\n");
});

test("what is typed before a new section has come is its first rows", async (t) => {
  const { page, keyboard, expectInn } = await openInn(t);
  await row(page, "Evening.").click();
  const release = await holdEdits(page);
  await keyboard.type("scellar\nRat: Squeak.\nCat: Pur");
  release();
  await draft(page).waitFor();
  await keyboard.type("r.\n\n");
  await expectInn(/== cellar\nRat: Squeak\.\nCat: Purr\.\n$/);
});

test("half-typed words outlast a reload", async (t) => {
  const { page, keyboard, onlyIf, addLine, inTray, expectInn } = await openInn(t);
  await addLine();
  await keyboard.type("Cook: Half a sen");
  await page.reload();
  await row(page, "Evening.").click();
  await onlyIf.fill("gold >");
  await page.reload();
  await inTray("Cook: Half a sen").getByRole("button", { name: "Go back" }).click();
  await draft(page).waitFor();
  await keyboard.type("tence.\n\n");
  await expectInn(/step\.\nCook: Half a sentence\.\n$/);
  await inTray("gold >").getByRole("button", { name: "Go back" }).click();
  await onlyIf.and(page.locator(":focus")).waitFor();
  await keyboard.press("End");
  await keyboard.type(" 2\n");
  await expectInn(/Evening\. \[if gold > 2\]/);
  await page.locator("#canvas:focus").waitFor();
  assert.deepEqual(
    await page.evaluate(() => Object.keys(localStorage).filter((it) => it.includes("unsaved"))),
    [],
  );
});

test("what is typed while the server is down can be saved once it is back", async (t) => {
  const editor = await openInn(t);
  const { page, keyboard, addLine, typeInText, inTray, expectInn } = editor;
  await typeInText("Evening.", "");
  await editor.stop();
  await keyboard.insertText("\nCook: In the text.");
  await addLine();
  await keyboard.type("Cook: In the graph.\n\n");
  await draft(page).getByText("The editor has stopped").waitFor();

  // The command opens a new tab, which lets the old one in again.
  const url = await editor.start();
  const reloaded = page.waitForEvent("load");
  const tab = await page.context().newPage();
  await tab.goto(url.href);
  await reloaded;
  await tab.close();
  await page.reload();
  await inTray("In the text.").getByRole("button", { name: "Save" }).click();
  await inTray("In the graph.").getByRole("button", { name: "Go back" }).click();
  await words(page).press("Enter");
  await expectInn(/Evening\.\nCook: In the text\.\nIda: Mind the step\.\nCook: In the graph\.\n$/);
});

test("a program that empties the file before it writes loses nothing, nor does the typing", async (t) => {
  const { page, folder, keyboard, typeInText, expectInn } = await openInn(t);
  await typeInText("Evening.", "");
  const file = openSync(join(folder, "inn.wag"), "w");
  const sent = page.waitForRequest("**/api/write-file");
  const filled = sleep(250).then(() => writeSync(file, `${INN}Cook: Theirs.\n`));
  await keyboard.insertText("\nIda: Mine.");
  await Promise.all([sent, filled]);
  closeSync(file);
  await expectInn(/\nIda: Evening\.\nIda: Mine\.\nIda: Mind the step\.\nCook: Theirs\.\n$/);
});

test("an older copy over a new sentence is told of, and the sentence can be put back", async (t) => {
  const { page, keyboard, write, addLine, inTray, expectInn } = await openInn(t);
  await addLine();
  await keyboard.type(":A new sentence.\n\n");
  await expectInn(/A new sentence/);
  write("inn.wag", `${INN}Cook: Theirs.\n`);
  await inTray("A new sentence.").getByRole("button", { name: "Put it back" }).click();
  await expectInn(/step\.\nCook: Theirs\.\nIda: A new sentence\.\n$/);
  await tray(page).waitFor({ state: "detached" });
});

test("the graph catches up with an edit though its module is clicked meanwhile", async (t) => {
  const { page, onlyIf } = await openInn(t);
  // News of a change would fetch the graph once more, and hide the fault.
  await page.route("**/api/changes", (route) => {
    if (!route.request().postDataJSON().after) return route.continue();
  });
  await page.reload();
  await row(page, "Evening.").click();
  const inn = page.getByLabel("Modules").getByRole("treeitem", { name: "inn" });
  await page.route("**/api/graph", (route) => inn.click().then(() => route.continue()), {
    times: 1,
  });
  await onlyIf.fill("gold > 0");
  await onlyIf.press("Enter");
  await row(page, "Evening.").getByText("gold > 0").waitFor();
});

for (const [part, type, outside] of [
  ["field", ({ page }) => page.getByLabel("Note for").fill("Mine."), "/// Theirs.\nIda: Evening."],
  [
    "row",
    async ({ page }) => {
      await page.keyboard.press("Enter");
      await words(page).fill("Mine.");
    },
    "Ida: Theirs.",
  ],
]) {
  test(`a ${part} that waits its turn does not replace what is saved meanwhile`, async (t) => {
    const editor = await openInn(t);
    const { page, onlyIf, inTray, read, write } = editor;
    const release = await holdEdits(page);
    await row(page, "Mind the step.").click();
    await onlyIf.fill("gold > 0");
    await row(page, "Evening.").click();
    await type(editor);
    await page.getByLabel("Modules").getByRole("treeitem", { name: "yard" }).click();
    await row(page, "Geese about.").waitFor();
    write("inn.wag", INN.replace("Ida: Evening.", outside));
    release();
    await inTray("Mine.").getByText("Meanwhile this became “Theirs.”").waitFor();
    assert.match(read("inn.wag"), /Theirs\./);
  });
}
