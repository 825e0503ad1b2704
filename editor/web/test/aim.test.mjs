// What is typed lands where it was aimed, whatever moves meanwhile.

import assert from "node:assert/strict";
import test from "node:test";
import { draft, expectFile, holdEdits, row, tray, words } from "./graph.mjs";
import { openEditor } from "./support.mjs";

const STOCK = "global gold = 1\nglobal rum = 2\nglobal eels = 3\n";
const TALK = "== start\nIda: Evening.\n";
const TWINS = "== start\n* Ale.\n    Ida: Yes.\n* Bed.\n    Ida: Yes.\n";

async function open(t, script) {
  const editor = await openEditor(t, { "inn.wag": script });
  const { page } = editor;
  await page.locator(".card").first().waitFor();
  return {
    ...editor,
    keyboard: page.keyboard,
    expect: (expected) => expectFile(editor, "inn.wag", expected),
    async add(key) {
      await row(page, "Evening.").click();
      await page.keyboard.press(key);
      await draft(page).waitFor();
    },
  };
}

test("a declaration that goes while it is typed in does not replace the next", async (t) => {
  const { page, read, write } = await open(t, STOCK + TALK);
  await page.getByLabel("global rum", { exact: true }).fill("global rum = 20");
  const without = STOCK.replace("global rum = 2\n", "") + TALK;
  write("inn.wag", without);
  await tray(page).getByText("global rum = 20", { exact: true }).waitFor();
  assert.equal(read("inn.wag"), without);
});

test("a rename finds its variable though the rows above it change", async (t) => {
  const { page, keyboard, expect } = await open(t, STOCK + TALK);
  await page.getByLabel("global gold", { exact: true }).fill("");
  await page.getByLabel("global rum", { exact: true }).hover();
  await page.getByRole("button", { name: "Rename rum" }).click();
  await page.getByLabel("global gold", { exact: true }).waitFor({ state: "detached" });
  await page.getByRole("dialog").getByLabel("Name").fill("grog");
  await keyboard.press("Enter");
  await expect(`global grog = 2 [was rum]\nglobal eels = 3\n${TALK}`);
});

for (const [what, type] of Object.entries({
  async row(page) {
    await row(page, "Yes.").last().dblclick();
    await words(page).fill("Upstairs.");
  },
  async note(page) {
    await row(page, "Yes.").last().click();
    await page.getByLabel("Note for").fill("Upstairs.");
  },
})) {
  test(`a ${what} does not go to a row of the same words that has taken its place`, async (t) => {
    const { page, keyboard, read, write } = await open(t, TWINS);
    await type(page);
    const triplets = TWINS.replace("* Ale.", "* Soup.\n    Ida: Yes.\n* Ale.");
    write("inn.wag", triplets);
    await row(page, "Soup.").waitFor();
    await keyboard.press("Enter");
    await page.getByText(/Its row has changed|some say the same/).waitFor();
    assert.equal(read("inn.wag"), triplets);
  });
}

test("a note does not replace one that differs from its start only by a blank", async (t) => {
  const script = "== start\n/// Say now here.\nIda: Evening. [@hello]\n";
  const { page, keyboard, read, write } = await open(t, script);
  await row(page, "Evening.").click();
  await page.getByLabel("Note for").fill("Say now here, twice.");
  write("inn.wag", script.replace("now here", "nowhere"));
  await page.locator(".card").getByText("Say nowhere.").waitFor();
  await keyboard.press("Enter");
  await page.getByText("Meanwhile this became “Say nowhere.”").waitFor();
  assert.match(read("inn.wag"), /nowhere/);
});

test("rows that waited behind a refused one are nested as they were typed", async (t) => {
  const after = "* Leave. [once]\n    Ida: Bye.\n";
  for (const [answer, written] of [
    ["Enter", `* Pay 1. [once]\n    Ida: Thanks.\n    Ida: Sit.\n${after}`],
    ["Escape", `Ida: Thanks.\nIda: Sit.\n${after}`],
  ]) {
    const { page, keyboard, add, expect } = await open(t, TALK);
    const release = await holdEdits(page);
    await add("c");
    for (const typed of ["Pay {gld}.", "Ida: Thanks.\nIda: Sit.\n\nLeave."]) {
      await keyboard.type(typed);
      await keyboard.press("Control+Enter");
    }
    await keyboard.type("Ida: Bye.");
    release();
    await draft(page).getByRole("alert").waitFor();
    await words(page).fill("Pay 1.");
    await keyboard.press(answer);
    await keyboard.type("\n".repeat(4));
    await expect(TALK + written);
  }
});

test("a time is no speaker, and a name on a row of its own is one", async (t) => {
  const { page, keyboard, add, expect } = await open(t, TALK);
  await add("a");
  await keyboard.type("At 10:30 the bell rang.\nGuard 2: Halt.\nGuard 3:\nStop.\n");
  await page.evaluate(() =>
    navigator.clipboard.writeText("Old Tom:\nHello there.\nGuard 4:\nGo away.\nLater:\n* Ale."),
  );
  await keyboard.press("ControlOrMeta+v");
  await keyboard.type("\n\n");
  const said = "Guard 2: Halt.\nGuard 3: Stop.\nOld Tom: Hello there.\nGuard 4: Go away.\n";
  await expect(`${TALK}: At 10:30 the bell rang.\n${said}: Later\n* Ale. [once]\n`);
});

test("a playtest takes a choice's number of two digits", async (t) => {
  const topics = Array.from(
    { length: 12 },
    (_, at) => `* Topic ${at + 1}.\n    Ida: On ${at + 1}.`,
  );
  const { page, keyboard } = await open(t, `== start\n${topics.join("\n")}\n`);
  const play = page.getByRole("region", { name: "Playtest" });
  await play.getByRole("button", { name: "Play", exact: true }).click();
  await play.locator("button:focus", { hasText: "Topic 1." }).waitFor();
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(60_000);
  await keyboard.type("12");
  await page.clock.resume();
  await play.getByText("On 12.").waitFor();
});
