import assert from "node:assert/strict";
import test from "node:test";
import { card, draft, expectFile, row, words } from "./graph.mjs";
import { eventually, FERRY, openEditor } from "./support.mjs";

const A = "== start\nIda: Rain. [@rain]\n* Stay [@stay]\n    Ida: Good. [@good]\n* Go [@go]\n";
const C = "use a\n\n== start\n-> a\n";
const USING = { "chinwag.toml": 'start = "c"\n', "a.wag": A, "c.wag": C };

const header = (page, name) => card(page, `Section ${name}`).locator("header");
const notice = (page) => page.getByRole("status", { name: "What else changed" });

/** Fills in the dialog that a key opens, and waits for it to close. */
async function answer(page, key, text) {
  await page.keyboard.press(key);
  await page.getByRole("dialog").locator("input").first().fill(text);
  await page.keyboard.press("Enter");
  await page.getByRole("dialog").waitFor({ state: "detached" });
}

test("deleting a section lists the links that go, and can be taken back", async (t) => {
  const text =
    "var n = 0\n== start\n/// Why.\n-> hub [if n > 0]\n* Go -> hub [@go]\n\n== hub\nend\n";
  const editor = await openEditor(t, { "m.wag": text });
  const { page } = editor;
  await header(page, "hub").click();
  await page.keyboard.press("Delete");
  await notice(page).getByText("-> hub [if n > 0] (line 4, with its note)").waitFor();
  await notice(page).getByRole("button", { name: "Take it back" }).click();
  await eventually(() => assert.equal(editor.read("m.wag"), text));
});

test("a revert takes one added line, and puts a moved choice back", async (t) => {
  const one = "use a\n    after @rain\n        Ida: One. [@one]\n";
  const rest = "\n== start\n-> a\n";
  const editor = await openEditor(t, {
    ...USING,
    "c.wag": `${one}        Ida: Two. [@two]\n${rest}`,
  });
  const { page } = editor;
  await page.getByLabel("Open a").click();
  await row(page, "Two.").getByLabel("Revert: added by c").click();
  await row(page, "Two.").waitFor({ state: "detached" });
  await row(page, /^Go$/).click();
  await page.keyboard.press("Alt+ArrowUp");
  await row(page, /^Go/).getByLabel("Revert: added by c").click();
  await eventually(() => assert.equal(editor.read("c.wag"), one + rest));
});

test("a section that is added inside a used module is shown, and takes what is typed", async (t) => {
  const editor = await openEditor(t, USING);
  const { page } = editor;
  await page.getByLabel("Open a").click();
  await row(page, "Rain.").click();
  await answer(page, "s", "yard");
  await draft(page).waitFor();
  await page.keyboard.type("Ida: Mud.\n");
  await expectFile(editor, "c.wag", `${C}\n== yard\nIda: Mud.\n`);
});

test("a module that is dropped inside a used module is shown", async (t) => {
  const { page } = await openEditor(t, { ...USING, "b.wag": "Bo: Hi. [@hi]\n" });
  await page.getByLabel("Open a").click();
  await row(page, "Rain.").waitFor();
  await page.getByRole("treeitem", { name: "b", exact: true }).dragTo(page.locator("#canvas"));
  await page
    .getByRole("dialog", { name: "Use b in c" })
    .getByRole("button", { name: "Use" })
    .click();
  await card(page, "Used module b").waitFor();
});

test("an unknown speaker is declared only when the writer says so", async (t) => {
  const text = "character Ida\n\n== start\nIda: One. [@one]\n";
  const editor = await openEditor(t, { "m.wag": text });
  const { page } = editor;
  await row(page, "One.").click();
  await page.keyboard.press("a");
  await draft(page).waitFor();
  await page.keyboard.type("Idaa: Typo.\n");
  await draft(page).getByText("Did you mean `Ida`").waitFor();
  assert.equal(editor.read("m.wag"), text);
  await page.getByRole("button", { name: "Add the character Idaa" }).click();
  await expectFile(editor, "m.wag", /character Idaa\n.*Idaa: Typo\.\n$/s);
});

test("stars, brackets and braces are shown as typed, or explained", async (t) => {
  const editor = await openEditor(t, { "m.wag": "== start\n: One. [@one]\n" });
  const { page } = editor;
  await row(page, "One.").click();
  await page.keyboard.press("c");
  await draft(page).waitFor();
  await page.keyboard.type("*sigh* Fine.\n* Plain <laughs>\nline<br/>break\n");
  await notice(page).getByText("is markup").waitFor();
  await page.keyboard.type("say {hello}\n");
  await draft(page).getByText("type `\\{`").waitFor();
  await words(page).fill("say \\{hello}");
  await page.keyboard.press("Enter");
  await row(page, "hello").waitFor();
  assert.deepEqual(await page.locator(".row.choice .words").allTextContents(), [
    "*sigh* Fine.",
    "Plain <laughs>",
    "line<br/>break",
    "say {hello}",
  ]);
});

test("a variable is found and renamed, a section is moved, and a module renamed", async (t) => {
  const text = "var n = 0\n\n== start\n: One. [if n > 0] [@one]\n-> hub\n\n== hub\n: Two. [@two]\n";
  const editor = await openEditor(t, { "m.wag": text, "chinwag.toml": 'start = "m"\n' });
  const { page } = editor;
  await page.getByLabel("var n", { exact: true }).click();
  await answer(page, "F2", "count");
  await expectFile(editor, "m.wag", /^var count = 0 \[was n\].*\[if count > 0\]/s);
  await page.getByLabel("var count", { exact: true }).click();
  await page.getByLabel("Find the uses of count").click();
  await page.getByRole("option", { name: "One. [if count > 0]" }).click();
  await header(page, "hub").click();
  await answer(page, "Shift+M", "yard");
  await expectFile(editor, "m.wag", /-> yard\.hub/);
  await row(page, "One.").waitFor({ state: "detached" });
  await answer(page, "Shift+N", "garden");
  await expectFile(editor, "m.wag", /-> garden\.hub/);
  await page.getByRole("treeitem", { name: "garden", selected: true }).waitFor();
});

test("a hub is linked to itself, sections are reordered, and rows extracted", async (t) => {
  const editor = await openEditor(t, {
    "m.wag": "== start\n: One. [@a]\n: Two. [@b]\n-> hub\n\n== hub\n* Ask [@c]\n",
  });
  const { page } = editor;
  await header(page, "hub").click();
  await answer(page, "l", "hub");
  await card(page, "Section hub").getByText("-> hub").waitFor();
  await header(page, "hub").click();
  await page.keyboard.press("Alt+ArrowUp");
  await page.getByText("hub now comes before start").waitFor();
  await row(page, "One.").click();
  await page.keyboard.press("x");
  await page.getByRole("option", { name: "Two." }).click();
  await page.getByLabel("Name of the new section").fill("hello");
  await page.getByLabel("In another module").fill("greetings");
  await page.keyboard.press("Enter");
  await expectFile(
    editor,
    "m.wag",
    "== hub\n* Ask\n-> hub\n\n== start\ncall greetings.hello\n-> hub\n",
  );
  await expectFile(editor, "greetings.wag", /== hello.*\n: One\.\n: Two\.\n/);
});

test("an override that is out of date is marked on its row, and settled there", async (t) => {
  const stale = C.replace("\n", "\n    reword @rain: Snow. [@snow] [over 00000001]\n");
  const editor = await openEditor(t, { ...USING, "c.wag": stale });
  const { page } = editor;
  await page.getByLabel("Open a").click();
  const mark = row(page, "Snow.").getByText("out of date");
  await mark.waitFor();
  await page.getByLabel("It still fits").click();
  await mark.waitFor({ state: "detached" });
  assert.match(editor.read("c.wag"), /Snow\. \[@snow\] \[over (?!00000001)/);
});

test("long scenes hang side by side, and long declarations wrap", async (t) => {
  const scene = (name) =>
    `== ${name} [#position: "1,2"]\n${Array.from({ length: 80 }, (_, n) => `: ${name} ${n}.\n`).join("")}`;
  const long = "global the_number_of_times_that_the_ferry_has_crossed_eastwards = 0";
  const { page } = await openEditor(t, {
    "m.wag": `${long}\n${["a", "b", "c"].map(scene).join("")}`,
  });
  await header(page, "a").waitFor();
  const tops = await Promise.all(["a", "b"].map((it) => header(page, it).boundingBox()));
  assert.equal(tops[0].y, tops[1].y);
  assert.equal(await page.locator(".card").getByText("#position").count(), 0);
  const field = page.getByLabel(/^global the_number/);
  assert.ok(await field.evaluate((it) => it.scrollWidth <= it.clientWidth));
});

test("a mod is opened against its game, edited and played", async (t) => {
  const files = { "extra.wag": "== start\nTib: You have {pence}. [@have]\n" };
  const editor = await openEditor(t, files, {}, ["--game", FERRY]);
  const { page } = editor;
  await row(page, "You have").dblclick();
  await words(page).fill("Only {pence}?");
  await page.keyboard.press("Shift+Enter");
  await expectFile(editor, "extra.wag", /Tib: Only \{pence\}\?/);
  await draft(page).waitFor({ state: "detached" });
  await page.keyboard.press("p");
  await page.getByText(/Only \d+\?/).waitFor();
});
