import assert from "node:assert/strict";
import test from "node:test";
import { card, draft, drag, expectFile, row, words } from "./graph.mjs";
import { openEditor } from "./support.mjs";

async function enter(page, label, text) {
  await page.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press("Enter");
}

test("pieces and directions are typed as in a script", async (t) => {
  const editor = await openEditor(t, { "m.wag": "== start\nOda: Listen.\n" });
  const { page } = editor;
  await row(page, "Listen.").click();
  await page.keyboard.press("a");
  await draft(page).waitFor();
  await page.keyboard.type(
    "Oda (so low that we must lean in): We ran\n+ for the boat\n+: all of us\n:Twice.",
  );
  await page.keyboard.press("Shift+Enter");
  const typed =
    "Oda (so low that we must lean in): We ran\n+ for the boat\n+: all of us\nOda: Twice.\n";
  await expectFile(editor, "m.wag", `== start\nOda: Listen.\n${typed}`);
});

test("a piece keeps its blank until that is changed, and a line its direction", async (t) => {
  const editor = await openEditor(t, { "m.wag": "Oda (low): We ran\n+ far\n+ish\n" });
  const { page } = editor;
  await row(page, "+␣far").dblclick();
  await words(page).fill("home");
  await page.keyboard.press("Shift+Enter");
  await row(page, "+ish").dblclick();
  await words(page).fill("ward");
  await page.keyboard.press("Shift+Enter");
  await expectFile(editor, "m.wag", "Oda (low): We ran\n+ home\n+ward\n");

  await row(page, "+ward").dblclick();
  await draft(page).getByRole("button", { name: "Space before it" }).click();
  await page.keyboard.press("Shift+Enter");
  await row(page, "+␣home").dblclick();
  await words(page).press("Home");
  await page.keyboard.press("Backspace");
  await page.keyboard.press("Shift+Enter");
  await expectFile(editor, "m.wag", "Oda (low): We ran\n+home\n+ ward\n");

  await row(page, "We ran").dblclick();
  assert.equal(await draft(page).getByLabel("Speaker").inputValue(), "Oda (low)");
  await draft(page).getByLabel("Speaker").fill("Tom (loud)");
  await words(page).press("Shift+Enter");
  await expectFile(editor, "m.wag", /^Tom \(loud\): We ran/);
  await row(page, "+␣ward").click();
  await enter(page, "Direction", "panting");
  await expectFile(editor, "m.wag", /\+ ward \[#direction: panting\]/);
});

test("a pool leads to its members in other files, and they are changed there", async (t) => {
  const many = Array.from({ length: 30 }, (_, at) => `== b${at} [in barks]\nIda: Bark ${at}.\n`);
  const editor = await openEditor(t, {
    "chinwag.toml": 'start = "ida"\n',
    "ida.wag": "pool barks\n== start\npick specific from barks\n",
    "sky.wag": "== rain [in barks]\nIda: Wet.\n== fog\nIda: Thick.\n",
    "zoo.wag": many.join(""),
  });
  const { page } = editor;
  const pool = card(page, "Pool barks");
  await pool.getByRole("button", { name: "and 19 more" }).click();
  await page.getByRole("dialog").getByRole("combobox").fill("wet");
  await page.keyboard.press("Enter");
  await card(page, "Section rain").getByText("in barks").waitFor();
  await enter(page, "Cooldown", "3");
  await expectFile(editor, "sky.wag", /== rain \[in barks\] \[cooldown 3\]/);

  await pool.locator("header .name").click();
  await drag(page, pool.locator(".link-dot"), card(page, "Section fog").locator("header"));
  await expectFile(editor, "sky.wag", /== fog \[in barks\]/);
  await pool.locator("header .name").click();
  await page.keyboard.press("n");
  await enter(page, "Name", "chat");
  await expectFile(editor, "ida.wag", "pool chat [was barks]\n== start\npick specific from chat\n");
  await card(page, "Pool chat").getByRole("button", { name: "b0" }).click();
  await card(page, "Section b0").waitFor();
});
