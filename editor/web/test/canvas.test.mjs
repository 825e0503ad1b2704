import assert from "node:assert/strict";
import test from "node:test";
import { card, drag, expectFile, row, words } from "./graph.mjs";
import { eventually, openEditor } from "./support.mjs";

const INN =
  "== start\nIda: One. [@one]\nIda: Two. [@two]\n-> yard\n\n== yard\nIda: Hens. [@hens]\n";

test("a row is dragged, and that is undone and redone", async (t) => {
  const editor = await openEditor(t, { "inn.wag": INN });
  const { page } = editor;
  await drag(page, row(page, "One.").locator(".grip"), row(page, "Two."));
  await expectFile(editor, "inn.wag", /Two\.\nIda: One\./);
  await page.keyboard.press("Control+z");
  await eventually(() => assert.equal(editor.read("inn.wag"), INN));
  await page.getByLabel("Redo").click();
  await expectFile(editor, "inn.wag", /Two\.\nIda: One\./);
});

test("cards stay put over an edit, are remembered when moved, and can be tidied", async (t) => {
  const editor = await openEditor(t, { "inn.wag": INN });
  const { page } = editor;
  const yard = card(page, "Section yard");
  const place = () => yard.evaluate((it) => it.parentElement.style.transform);
  const first = await place();
  await row(page, "One.").dblclick();
  await words(page).fill("A much longer line, which makes its card taller. ".repeat(4));
  await page.keyboard.press("Enter");
  await row(page, "longer").waitFor();
  assert.equal(await place(), first);

  await drag(page, yard.locator(".name"), { x: 800, y: 600 });
  await expectFile(editor, "inn.layout", /yard -?\d+ -?\d+/);
  const [, x, y] = editor.read("inn.layout").match(/yard (\S+) (\S+)/);
  await page.reload();
  assert.equal(await place(), `translate(${x}px, ${y}px)`);
  await page.getByLabel("Tidy").click();
  await eventually(async () => assert.notEqual(await place(), `translate(${x}px, ${y}px)`));
  await page.keyboard.press("Control+z");
  await eventually(async () => assert.equal(await place(), `translate(${x}px, ${y}px)`));
});

test("a large module starts folded, and only what is in sight is drawn", async (t) => {
  const section = (_, n) => `== s${n}\nIda: Verse ${n} here.\n-> s${(n + 1) % 2000}\n`;
  const { page } = await openEditor(t, {
    "epic.wag": Array.from({ length: 2000 }, section).join(""),
  });
  await card(page, "Section s0").waitFor();
  assert.ok((await page.locator(".card").count()) < 200);
  assert.equal(await page.locator(".card .row").count(), 0);
  await page.keyboard.press("Control+k");
  await page.keyboard.type("verse 1777\n");
  await row(page, "Verse 1777").waitFor();
});

test("errors show on their rows, the theme switches, and a stopped server is announced", async (t) => {
  const editor = await openEditor(
    t,
    { "inn.wag": "== start\n-> nowhere\n" },
    { colorScheme: "dark" },
  );
  const { page } = editor;
  await row(page, "-> nowhere").locator(".trouble.error").waitFor();
  const colour = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const dark = await colour();
  await page.getByLabel("Theme: system").click();
  assert.notEqual(await colour(), dark);
  await editor.stop();
  await page.getByRole("alert").getByText("The editor has stopped").waitFor();
});

test("a folded block or card counts the errors and findings that it hides", async (t) => {
  const topic = (_, n) => `* Topic ${n}?\n${`    Ida: Answer ${n}.\n`.repeat(20)}`;
  const script = (last) => `== start\n${Array.from({ length: 4 }, topic).join("")}${last}`;
  const { page, write } = await openEditor(t, {
    "inn.wag": script("    if true\n        -> nowhere\n"),
  });
  const [start, block] = [card(page, "Section start"), row(page, "Topic 3")];
  await block.getByRole("img", { name: "1 error inside" }).waitFor();
  assert.equal(await start.locator(".tally.error").count(), 1);
  await block.locator(".tally.error").click();
  await row(page, "-> nowhere").locator(".trouble.error").waitFor();
  assert.equal(await start.locator(".tally").count(), 0);
  await start.locator("header").getByRole("button", { name: "Fold" }).click();
  await start.locator("header").getByRole("img", { name: "1 error inside" }).waitFor();

  write("inn.wag", `var coins = 0\n${script("    Ida: Never. [if coins > 0]\n")}`);
  await start.locator(".tally.error").waitFor({ state: "detached" });
  await page.getByRole("tab", { name: "Findings" }).click();
  await page.getByRole("button", { name: "Verify", exact: true }).click();
  await start.locator(".tally.warning").waitFor();
});

test("a long card folds its blocks, and unfolds the one that is sought or written in", async (t) => {
  const reply = (topic) => (_, n) => `    Ida: Answer ${topic}.${n} here.\n`;
  const topic = (_, n) => `* Topic ${n}?\n${Array.from({ length: 20 }, reply(n)).join("")}`;
  const topics = Array.from({ length: 5 }, topic).join("");
  const editor = await openEditor(t, {
    "inn.wag": `== start\n${topics}    -> yard\n== yard\nend\n`,
  });
  const { page } = editor;
  const rows = card(page, "Section start").locator(".row");
  const shows = (count) => eventually(async () => assert.equal(await rows.count(), count));
  await shows(5);
  const head = await row(page, "Topic 4").boundingBox();
  const { y } = await page.locator(".arrow circle").boundingBox();
  assert.ok(head.y < y && y < head.y + head.height, "the hidden link leaves from its block's head");

  await row(page, "Topic 0").click();
  await page.keyboard.press("ArrowDown");
  await row(page, "Topic 1").and(page.locator("[aria-selected=true]")).waitFor();
  await page.keyboard.press("Space");
  await shows(25);
  await row(page, "Topic 1").getByRole("button", { name: "20 rows" }).click();
  await shows(5);

  await page.keyboard.press("Shift+A");
  await page.keyboard.type("Ida: A new answer.\n");
  await page.keyboard.press("Escape");
  await row(page, "A new answer.").waitFor();
  await page.locator(".draft").waitFor({ state: "detached" });
  await shows(26);

  await page.keyboard.press("Control+k");
  await page.keyboard.type("answer 3.19\n");
  await eventually(async () => {
    const { y, height } = await row(page, "Answer 3.19").boundingBox();
    assert.ok(y > 0 && y + height < page.viewportSize().height);
  });
  await shows(46);
});

test("a card too tall for the window is shown whole when everything is", async (t) => {
  const lines = Array.from({ length: 600 }, (_, n) => `Ida: Verse ${n}.\n`).join("");
  const { page } = await openEditor(t, { "epic.wag": `== start\n${lines}` });
  await page.getByLabel("Show everything").click();
  await eventually(async () => {
    const { y, height } = await card(page, "Section start").boundingBox();
    assert.ok(y > 0 && y + height < page.viewportSize().height);
  });
});
