import assert from "node:assert/strict";
import test from "node:test";
import { card, expectFile, row } from "./graph.mjs";
import { eventually, openEditor } from "./support.mjs";

const STALL = `enum Item: rope "a rope", lamp "a lamp"
global bag: set of Item = set()

== start
temp luck = call roll [@roll]
* Buy {ware}. [for ware in all(Item) - bag] [@buy]
    : Sold {ware}. [@sold]
* Go. [@go]

== roll -> int
return 4

== ask
: Well? [@well]
`;

async function enter(page, label, text) {
  await page.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press("Enter");
}

test("a row's for and a section's type are shown and changed", async (t) => {
  const editor = await openEditor(t, { "m.wag": STALL });
  const { page } = editor;
  await card(page, "Section roll").getByText("→ int").waitFor();
  await row(page, "Buy {ware}.").getByText("for ware in all(Item) - bag").click();
  await enter(page, "For each", "thing in all(Item) - bag");
  await row(page, "Sold {thing}.").waitFor();

  await card(page, "Section ask").locator("header .name").click();
  await enter(page, "Gives a value of type", "bool");
  await expectFile(editor, "m.wag", /== ask -> bool\n: Well\?\nreturn false\n$/);
});

test("a playtest takes a set, and shows the temps and the item", async (t) => {
  const { page } = await openEditor(t, { "m.wag": STALL });
  const play = page.getByRole("region", { name: "Playtest" });
  const shows = (name, value) =>
    eventually(async () => assert.equal(await play.getByLabel(name).inputValue(), value));
  await play.getByRole("button", { name: "Play", exact: true }).click();
  await shows("luck in this section", "4");
  await enter(page, "bag", "rope");
  await play.getByRole("button", { name: "Buy a rope." }).waitFor({ state: "detached" });
  await play.getByRole("button", { name: "Buy a lamp." }).click();
  await shows("ware in this section", '"lamp"');
});
