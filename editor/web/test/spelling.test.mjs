import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, openEditor } from "./support.mjs";

const INN = `Ida: Teh cat sat. [@a]
Ida: 😀 The <b>c</b>att sat. [@b]
* The zorp sat, Ida. [@c]
use yard
    reword @d: The blib.
`;

test("unknown words are marked, corrected and added, in each pane", async (t) => {
  const { page, read, write } = await openEditor(t, {
    "chinwag.toml": 'start = "inn"',
    "inn.wag": INN,
    "yard.wag": ": The cat. [@d]\n",
    "dictionaries/en.aff": "SET UTF-8\nTRY aceht\n",
    "dictionaries/en.dic": "3\nthe\ncat\nsat\n",
  });
  const marked = (within, words) =>
    eventually(async () => {
      const found = await page.locator(`${within} .misspelt`).allTextContents();
      assert.equal(found.join(""), words.join(""));
    });
  const button = (name) => page.getByRole("button", { name, exact: true });

  await marked(".row", ["Teh", "catt", "zorp"]);
  await page.locator(".row .slip", { hasText: "Teh" }).click();
  await button("The").click();
  await marked(".row", ["catt", "zorp"]);
  assert.equal(read("inn.wag"), INN.replace("Teh", "The"));
  await page.keyboard.press("Control+z");
  await marked(".row", ["Teh", "catt", "zorp"]);
  assert.equal(read("inn.wag"), INN);

  await page.getByRole("tab", { name: "Text" }).click();
  await marked(".cm-content", ["Teh", "c</b>att", "zorp", "blib"]);
  await page.locator(".cm-content .misspelt", { hasText: "att" }).click({ button: "right" });
  await button("cat").click();
  await eventually(() => assert.equal(read("inn.wag"), INN.replace("att", "at")));
  await page.locator(".cm-content .misspelt", { hasText: "zorp" }).click();
  await page.keyboard.press("Control+.");
  await button("Add to the word list").click();
  await marked(".cm-content", ["Teh", "blib"]);

  await page.getByRole("tab", { name: "Findings" }).click();
  await button("Add blib to the word list").click();
  await marked(".findings", ["Teh"]);
  assert.equal(read("spelling.txt"), "blib\nzorp\n");
  write("spelling.txt", "teh\nzorp\n");
  await marked(".findings", ["blib"]);
  await marked(".row", []);
});
