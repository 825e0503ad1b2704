import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { eventually, openEditor } from "./support.mjs";

const INN = `/// Coins in the purse.
global gold = 3

== start
Ann: Come in. [@hello]
Ann: You have {gold}. [@count]
-> yard.gate
`;
const YARD = "== start\nend\n\n== gate\nBo: Mind the geese. [@geese]\n";

async function openText(t, files) {
  const editor = await openEditor(t, { "chinwag.toml": 'start = "inn"', ...files });
  const { page } = editor;
  await page.getByRole("tab", { name: "Text" }).click();
  const row = (text) => page.locator(".cm-line", { hasText: text });
  const typeAfter = async (text, typed) => {
    await row(text).click();
    await page.keyboard.press("End");
    await page.keyboard.type(typed);
  };
  const shown = async () => (await page.locator(".cm-line").allTextContents()).join("\n");
  return { ...editor, row, typeAfter, shown };
}

test("typing is saved with the file's own line ends, coloured, checked and drawn", async (t) => {
  const saved = `\ufeff${INN.replaceAll("\n", "\r\n")}`;
  const { page, read, typeAfter } = await openText(t, { "inn.wag": saved, "yard.wag": YARD });
  await typeAfter("Come in.", "\nCy: 😀 語 {silver}");
  await eventually(() =>
    assert.equal(read("inn.wag"), saved.replace("[@hello]", "$&\r\nCy: 😀 語 {silver}")),
  );
  const underlined = () => page.locator(".cm-lintRange-error").allTextContents();
  await eventually(async () => assert.deepEqual(await underlined(), ["silver"]));
  await page.locator(".wag-speaker", { hasText: "Cy" }).waitFor();
  await page.locator(".react-flow__node", { hasText: "😀 語" }).waitFor();
});

test("completion, hover and go-to-definition", async (t) => {
  const { page, read, row, typeAfter } = await openText(t, { "inn.wag": INN, "yard.wag": YARD });
  await typeAfter("Come in.", "\ncall yard@g");
  // A list for fewer letters stays in sight, disabled, until the next has come.
  const list = page.locator(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)");
  await list.getByRole("option", { name: /Mind the geese/ }).waitFor();
  await page.keyboard.press("Tab");
  await eventually(() => assert.match(read("inn.wag"), /\ncall yard@geese\n/));

  await row("You have").locator(".wag-variable").hover();
  assert.match(await page.locator(".text-hover").textContent(), /global gold: int.*the purse/);

  await page.locator(".wag-section", { hasText: "gate" }).click({ modifiers: ["ControlOrMeta"] });
  await page.locator(".cm-activeLine", { hasText: "== gate" }).waitFor();
  await page.keyboard.press("End");
  await page.keyboard.type(" // here");
  await eventually(() => assert.match(read("yard.wag"), /== gate \/\/ here/));
});

test("the cursor and the graph's selection follow each other", async (t) => {
  const { page, row } = await openText(t, { "inn.wag": INN, "yard.wag": YARD });
  await page.locator(".react-flow__node").getByText("You have").click();
  await page.locator(".cm-activeLine", { hasText: "You have" }).waitFor();
  await row("Come in.").click();
  await page.locator(".react-flow__node [aria-selected=true]", { hasText: "Come in." }).waitFor();
});

test("an outside edit during typing appears at once, and nothing is lost", async (t) => {
  const { page, read, write, row, typeAfter, shown } = await openText(t, {
    "inn.wag": INN,
    "yard.wag": YARD,
  });
  // Writing inside the page's own call, just before it goes out, is the worst moment for it.
  let calls = 0;
  await page.route("**/api/write-file", async (route) => {
    if (++calls === 2) write("inn.wag", `// Above.\n${read("inn.wag")}// Below.\n`);
    await new Promise((later) => setTimeout(later, 150));
    await route.continue();
  });
  let sentence = "Ann: Sing";
  await typeAfter("Come in.", `\n${sentence}`);
  const sing = () => {
    sentence += " la";
    return page.keyboard.type(" la", { delay: 40 });
  };
  await eventually(async () => {
    await sing();
    assert.equal(await row("// Above.").count(), 1, "it should appear while typing goes on");
  });
  await sing();

  const merged = `// Above.\n${INN.replace("[@hello]", `$&\n${sentence}`)}// Below.\n`;
  await eventually(() => assert.equal(read("inn.wag"), merged));
  assert.equal(await shown(), merged);

  write("inn.wag", merged.replace("Below", "Later"));
  await row("// Later.").waitFor();
  await page.keyboard.press("ControlOrMeta+z");
  await eventually(() => assert.ok(!read("inn.wag").includes(sentence)));
  assert.match(read("inn.wag"), /Above.*Later/s);
});

test("when both change one row, both versions are kept", async (t) => {
  const { page, read, write, typeAfter, shown } = await openText(t, { "inn.wag": "Ann: Hi.\n" });
  const theirs = (route) => {
    write("inn.wag", "Ann: Theirs.\n");
    return route.continue();
  };
  await page.route("**/api/write-file", theirs, { times: 1 });
  await typeAfter("Hi.", "");
  await page.keyboard.insertText(" Mine.");
  await eventually(async () => assert.match(await shown(), /Theirs.*Conflict.*Hi. Mine./s));
  assert.equal(read("inn.wag"), await shown());
});

test("typing that cannot be saved is kept, and saved later", async (t) => {
  const { page, read, typeAfter } = await openText(t, { "inn.wag": "Ann: Hi.\n" });
  await page.route("**/api/write-file", (route) => route.abort());
  await typeAfter("Hi.", " Still here.");
  await page.getByText("Not saved").waitFor();
  await page.unroute("**/api/write-file");
  await eventually(() => assert.equal(read("inn.wag"), "Ann: Hi. Still here.\n"));
});

test("a deleted file is not brought back unasked", async (t) => {
  const { page, folder, row } = await openText(t, { "inn.wag": INN, "yard.wag": YARD });
  await row("Come in.").waitFor();
  rmSync(join(folder, "inn.wag"));
  await page.getByLabel("Text of yard.wag").waitFor();
});

test("right-to-left words turn, but the row around them does not; HTML stays text", async (t) => {
  const text =
    'var n = 1\nדנה: {n} שלום <b>עולם</b>! [@a]\n/// <img src=x>\nvar s = "<img src=x>"\n';
  const { page, row } = await openText(t, { "inn.wag": text });
  await row("שלום").locator("[dir=rtl]").first().waitFor();
  const left = async (part) => (await row("שלום").getByText(part).last().boundingBox()).x;
  const lefts = await Promise.all(["דנה", "עולם", "שלום", /^n$/, "[@a]"].map(left));
  assert.deepEqual(
    lefts,
    lefts.toSorted((a, b) => a - b),
  );
  await row("var s").locator(".wag-variable").hover();
  await page.locator(".text-hover", { hasText: "<img src=x>" }).waitFor();
  assert.equal(await page.locator(".text-pane img:not(.cm-widgetBuffer)").count(), 0);
});
