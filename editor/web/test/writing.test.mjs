import assert from "node:assert/strict";
import test from "node:test";
import { draft, expectFile, holdEdits, row, words } from "./graph.mjs";
import { openEditor } from "./support.mjs";

const INN = "== start\nIda: Evening. [@hello]\nIda: Mind the step.\n";

test("a branching dialogue is written from nothing, and played", async (t) => {
  const editor = await openEditor(t);
  const { page } = editor;
  await page.getByRole("button", { name: "Write the first dialogue" }).click();
  await page.keyboard.type("inn\n");
  await draft(page).waitFor();
  const frame = await page.locator(".react-flow__viewport").getAttribute("style");
  assert.match(frame, /scale\(1\)/, "a lone card should be at full size");
  // With no pauses, so that most rows are typed before the last has been saved.
  await page.keyboard.type("Ida: What will it be?\n*Ale.");
  await page.keyboard.press("Control+Enter");
  await page.keyboard.type(":We are out.\n\nA room.");
  await draft(page).getByLabel("once").uncheck();
  await words(page).press("Control+Enter");
  await page.keyboard.type("Cook: Upstairs.\n\n\n");
  await expectFile(
    editor,
    "inn.wag",
    "== start\nIda: What will it be?\n* Ale. [once]\n    Ida: We are out.\n* A room.\n    Cook: Upstairs.\n",
  );

  const play = page.getByRole("region", { name: "Playtest" });
  await play.getByRole("button", { name: "Play", exact: true }).click();
  await play.getByText("What will it be?").waitFor();
  await play.getByRole("button", { name: "A room." }).click();
  await play.getByText("Upstairs.").waitFor();
  await page.locator(".card .row[aria-current]").waitFor();
});

test("a refusal says why, and keeps that row and those typed after it", async (t) => {
  const editor = await openEditor(t, { "inn.wag": INN });
  const { page } = editor;
  await row(page, "Mind the step.").click();
  await page.keyboard.press("/");
  await draft(page).waitFor();
  const release = await holdEdits(page);
  await page.keyboard.type("set = =\n:Later.");
  release();
  await draft(page).getByRole("alert").waitFor();
  assert.equal(await words(page).inputValue(), "set = =");
  assert.equal(editor.read("inn.wag"), INN);
  await words(page).fill("call start");
  await page.keyboard.type("\n\n");
  await expectFile(editor, "inn.wag", /step\.\ncall start\nIda: Later\./);
});

test("an outside edit during typing is neither lost nor destroys the typing", async (t) => {
  const editor = await openEditor(t, { "inn.wag": INN });
  const { page } = editor;
  await row(page, "Evening.").dblclick();
  await words(page).pressSequentially(" Come");
  editor.write("inn.wag", `${INN}Cook: Soup's on.\n`);
  await row(page, "Soup's on.").waitFor();
  await page.keyboard.type(" in.");
  await page.keyboard.press("Shift+Enter");
  await expectFile(editor, "inn.wag", /Evening\. Come in\.\n.*\nCook: Soup's on\./);
  await draft(page).waitFor({ state: "detached" });

  await row(page, "Come in.").dblclick();
  await words(page).fill("Mine.");
  editor.write("inn.wag", "== start\nIda: Theirs. [@hello]\nCook: Gone.\n");
  await row(page, "Gone.").waitFor();
  await page.keyboard.press("Enter");
  await draft(page).getByText("Meanwhile this became “Theirs.”").waitFor();
  assert.match(editor.read("inn.wag"), /Theirs/);

  editor.write("inn.wag", "== start\nCook: Alone.\n");
  await row(page, "Alone.").waitFor();
  await page.keyboard.press("Enter");
  await draft(page).getByText("changed or gone").waitFor();
  await page.keyboard.press("Enter");
  await expectFile(editor, "inn.wag", "== start\nCook: Alone.\nIda: Mine.\n");
});

test("a script full of HTML is shown as text", async (t) => {
  const html = "\\<img src=x onerror=alert(1)\\> &amp; \\<script\\>alert(2)\\</script\\>";
  const { page } = await openEditor(t, {
    "inn.wag": `== start\n/// <img src=y>\n"<img src=z>": ${html}\n* <b>${html}</b>\n`,
  });
  await row(page, "<img src=z>").getByText("&amp;").click();
  await page.keyboard.press("p");
  await page
    .getByRole("region", { name: "Playtest" })
    .getByText("<script>alert(2)")
    .first()
    .waitFor();
  await page.keyboard.press("Control+k");
  await page.keyboard.type("onerror");
  await page.getByRole("dialog").getByRole("option").first().waitFor();
  assert.equal(await page.locator("body :is(img[src], script), .card b").count(), 0);
});

test("everything can be done from the keyboard", async (t) => {
  const editor = await openEditor(t, { "inn.wag": `global rich = true\n\n${INN}` });
  const { page } = editor;
  const { keyboard } = page;
  const press = async (...keys) => {
    for (const key of keys) await keyboard.press(key);
  };
  const settled = (text) => row(page, text).and(page.locator("[aria-selected=true]")).waitFor();
  await row(page, "Evening.").waitFor();
  await press("Control+g", "ArrowDown", "ArrowDown", "Alt+ArrowDown");
  await expectFile(editor, "inn.wag", /step\.\nIda: Evening\./);
  await press("i");
  await keyboard.type("rich\n");
  await settled("if rich");
  await page.locator("#canvas:focus").waitFor();
  await press("c");
  await draft(page).waitFor();
  await keyboard.type("Cellar?\n\n");
  await draft(page).waitFor({ state: "detached" });
  await settled("Cellar?");
  await press("l");
  await keyboard.type("cellar\n");
  await draft(page).waitFor();
  await keyboard.type("Rat: Squeak.\n\n");
  await expectFile(editor, "inn.wag", /Cellar\? -> cellar \[once\]\n+== cellar\nRat: Squeak\./);
  await draft(page).waitFor({ state: "detached" });

  await press("Control+k");
  await keyboard.type("mind step\n");
  await settled("Mind the step.");
  await press("Delete");
  await expectFile(editor, "inn.wag", /== start\nIda: Evening\. \[if rich\]\n/);
  await press("?");
  await page.getByRole("dialog", { name: "Keys" }).getByText("Add a choice").waitFor();
});

test("Arabic runs right to left, and an input method keeps its Enter", async (t) => {
  const editor = await openEditor(t, { "inn.wag": "== start\nIda: مساء الخير.\n" });
  const { page } = editor;
  const shown = row(page, "مساء").locator(".words");
  assert.equal(await shown.evaluate((it) => getComputedStyle(it).direction), "rtl");
  await shown.dblclick();
  await words(page).fill("こんばん");
  await words(page).dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await page.keyboard.insertText("は");
  await page.keyboard.press("Enter");
  await expectFile(editor, "inn.wag", "== start\nIda: こんばんは\n");
});

test("typing goes on inside a new `if`, in place of the row that it came with", async (t) => {
  const editor = await openEditor(t, { "inn.wag": `global rich = true\n${INN}` });
  const { page } = editor;
  await row(page, "Mind the step.").click();
  await page.keyboard.press("/");
  await draft(page).waitFor();
  await page.keyboard.type("if rich\n:This way, sir.\n");
  await expectFile(editor, "inn.wag", /\nif rich\n {4}Ida: This way, sir\.\n$/);
});

test("Escape drops the row in the fields, but none that was entered", async (t) => {
  const editor = await openEditor(t, { "inn.wag": INN });
  const { page } = editor;
  await row(page, "Mind the step.").click();
  await page.keyboard.press("a");
  await draft(page).waitFor();
  const release = await holdEdits(page);
  await page.keyboard.type(":One.\n:Two.\n:Thr");
  await page.keyboard.press("Escape");
  release();
  await draft(page).waitFor({ state: "detached" });
  await expectFile(editor, "inn.wag", /step\.\nIda: One\.\nIda: Two\.\n$/);
});

test("a speaker that was changed elsewhere meanwhile is not replaced unasked", async (t) => {
  const editor = await openEditor(t, { "inn.wag": INN });
  const { page } = editor;
  await row(page, "Evening.").dblclick();
  await draft(page).getByLabel("Speaker").fill("Bo");
  editor.write("inn.wag", "== start\nCook: Evening. [@hello]\nCook: Soup.\n");
  await row(page, "Soup.").waitFor();
  await words(page).press("Enter");
  await draft(page).getByText("Meanwhile this became “Cook”").waitFor();
  await words(page).press("Enter");
  await expectFile(editor, "inn.wag", /Bo: Evening/);
});

test("an edit fetches the graph once", async (t) => {
  const { page } = await openEditor(t, { "inn.wag": INN });
  await row(page, "Evening.").click();
  let fetches = 0;
  page.on("request", (request) => {
    if (request.url().endsWith("/api/graph")) fetches++;
  });
  await page.keyboard.press("Delete");
  await row(page, "Evening.").waitFor({ state: "detached" });
  await page.keyboard.press("Control+z");
  await page.getByText("Undid a change").waitFor();
  assert.equal(fetches, 2);
});
