import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, openEditor } from "./support.mjs";

const INN = `global gold = 1
query price() -> int
use rain
Ida: Hello, <b>you</b>. [@hello]
Ida: What will it be? [@ask]
* Ale. [if gold >= 2] [@ale]
    Ida: That is {price()}. [@price]
* Talk. [@talk]
    call rain
`;
const FILES = {
  "chinwag.toml": 'start = "inn"\n',
  "inn.wag": INN,
  "rain.wag": "Ida: Wet again. [@wet]\n",
};
const FAULTY = `global gold = 1
Ida: Well? [@well]
* Pay. [@pay]
    set gold = 0
    Ida: {10 / gold} each. [@each]
* Go. [@go]
`;

const playtestOf = (page) => page.getByRole("region", { name: "Playtest" });
const button = (within, name) => within.getByRole("button", { name, exact: true });

/** A tenth of a second of silence. */
function silence() {
  const bytes = Buffer.alloc(844, 128);
  bytes.write("RIFF....WAVEfmt ");
  bytes.write("data", 36);
  const fields = { 4: 836, 16: 16, 20: 0x10001, 24: 8000, 28: 8000, 32: 0x80001, 40: 800 };
  for (const [at, value] of Object.entries(fields)) bytes.writeUInt32LE(value, Number(at));
  return bytes;
}

test("a playtest follows into a used module, and takes variables and answers", async (t) => {
  const { page } = await openEditor(t, FILES);
  const play = playtestOf(page);
  await button(play, "Play").click();
  await play.locator("button:focus", { hasText: "Continue" }).waitFor();
  await page.keyboard.press("Enter");
  await play.locator("button:focus", { hasText: "Talk." }).waitFor();
  await page.keyboard.press("1");
  await play.getByText("Wet again.").waitFor();
  await page.locator("main [aria-current=step]", { hasText: "Wet again." }).waitFor();

  await button(play, "Back").click();
  await button(play, "Talk.").waitFor();
  await play.getByLabel("gold").fill("5");
  await page.keyboard.press("Enter");
  await button(play, "Ale.").click();
  await play.getByRole("textbox", { name: "Answer" }).fill("3");
  await page.keyboard.press("Enter");
  await play.getByText("That is 3.").waitFor();
  assert.equal(await play.getByText("Wet again.").count(), 0);
});

test("edits reach the playtest in every tab, and a broken one leaves it playing", async (t) => {
  const { page, url, write } = await openEditor(t, FILES);
  const other = await page.context().browser().newPage();
  t.after(() => other.close());
  await other.goto(url.href);
  const play = playtestOf(page);
  await button(play, "Play").click();
  await button(playtestOf(other), "Continue").click();
  await button(play, "Talk.").waitFor();
  write("inn.wag", `${INN}* Sing.\n`);
  await button(playtestOf(other), "Sing.").waitFor();
  write("inn.wag", `${INN}* Sing.\n-> nowhere\n`);
  await play.getByText("the last version that had none").waitFor();
  await button(play, "Sing.").click();
  await play.getByText("The talk ends.").waitFor();
});

test("a right-to-left translation is shown so, with its own recording", async (t) => {
  const { page } = await openEditor(t, {
    "inn.wag": "Ida: Hello. [@hello]\n",
    "locales/ar.po": 'msgctxt "inn@hello"\nmsgid "Hello."\nmsgstr "مرحبا!"\n',
    "audio/ar/inn/hello.Ida.wav": silence(),
  });
  const play = playtestOf(page);
  await button(play, "Play").click();
  await play.getByText("Hello.").waitFor();
  assert.equal(await button(play, "Hear this line").count(), 0);
  await play.getByLabel("Language").selectOption("ar");
  const line = play.getByText("مرحبا!");
  assert.equal(await line.evaluate((it) => getComputedStyle(it).direction), "rtl");

  await page.evaluate(() => {
    const { play } = HTMLMediaElement.prototype;
    HTMLMediaElement.prototype.play = function () {
      this.onplaying = () => Object.assign(window, { heard: this.duration });
      return play.call(this);
    };
  });
  await button(play, "Hear this line").click();
  await eventually(async () => assert.equal(await page.evaluate(() => window.heard), 0.1));
});

test("a finding shows on the graph, and a click replays it", async (t) => {
  const { page } = await openEditor(t, { "inn.wag": FAULTY });
  await page.getByRole("tab", { name: "Findings" }).click();
  await button(page, "Verify").click();
  await page
    .locator("main")
    .getByRole("button", { name: /^Fault: / })
    .waitFor();
  await page.getByRole("region", { name: "Verify" }).getByRole("button", { name: /Fault/ }).click();
  await playtestOf(page)
    .getByText(/inn\.wag:5: .*zero/)
    .waitFor();

  await page.getByRole("tab", { name: "Findings" }).click();
  await page.getByText("Played here: 3 of 4 lines").waitFor();
  await page.getByLabel("Coverage on the graph").selectOption("played");
  const marked = (name) => page.locator("main").getByRole("img", { name, exact: true }).count();
  await eventually(async () => {
    assert.deepEqual([await marked("Covered"), await marked("Not covered")], [3, 1]);
  });
});

test("a click takes the choice that it is on, though a typed value changes the menu", async (t) => {
  const { page } = await openEditor(t, {
    "inn.wag": `global gold = 1
* Ale. [if gold >= 2]
    : Drunk.
* Water.
    * Still {gold}.
    * Sparkling.
`,
  });
  const play = playtestOf(page);
  await button(play, "Play").click();
  await play.getByLabel("gold").fill("lots");
  await button(play, "Water.").click();
  await play.locator("[aria-invalid=true]").waitFor();
  assert.equal(await play.getByLabel("gold").inputValue(), "lots");

  await play.getByLabel("gold").fill("5");
  await button(play, "Water.").hover();
  await page.mouse.down();
  await page.mouse.up();
  // The second half of a double click, once the next menu is there.
  await button(play, "Still 5.").hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await button(play, "Sparkling.").click();
  await play.getByText("The talk ends.").waitFor();
  assert.deepEqual(await play.locator(".told-picked").allInnerTexts(), ["Water.", "Sparkling."]);
});

test("playing from a row waits for its condition, and the line follows its values", async (t) => {
  const { page } = await openEditor(t, {
    "inn.wag": "global gold = 1\n: Hello.\n: You have {gold}. [if gold > 5]\n: {gold} left.\n",
  });
  const play = playtestOf(page);
  const playFrom = async (text) => {
    await page.locator("main").getByText(text).click();
    await page.keyboard.press("p");
  };
  await playFrom("You have");
  await play.getByText("condition is false").waitFor();
  for (const gold of ["6", "7"]) {
    await play.getByLabel("gold").fill(gold);
    await page.keyboard.press("Enter");
    await play.getByText(`You have ${gold}.`).waitFor();
  }
  await playFrom("left.");
  await play.getByText("7 left.").waitFor();
  await button(play, "Forget my values, and restart").click();
  await play.getByText("1 left.").waitFor();
});

test("a question is asked plainly, once, and its answer can be changed", async (t) => {
  const { page } = await openEditor(t, {
    "inn.wag":
      'query has(item: text) -> bool\n== hub\n* Open. [if has("key")]\n* Wait.\n    : Hm.\n    -> hub\n',
  });
  const play = playtestOf(page);
  await button(play, "Play").click();
  await play.getByText("Has key?").waitFor();
  await button(play, "no").click();
  await button(play, "Wait.").click();
  await play.getByText("Hm.").waitFor();
  await play.getByRole("checkbox", { name: 'has("key")' }).click();
  await button(play, "Open.").waitFor();
});

test("a spoken choice can be heard, and an untranslated line says that it is", async (t) => {
  const { page } = await openEditor(t, {
    "inn.wag": "Ida: Hello. [@hello]\n* Bye. [say] [#voice: bye] [@bye]\n",
    "locales/de.po": 'msgctxt "inn@hello"\nmsgid "Older words."\nmsgstr "Hallo."\n',
    "audio/inn/hello.Ida.wav": silence(),
    "audio/de/inn/hello.Ida.wav": silence(),
    "audio/bye.wav": silence(),
  });
  const play = playtestOf(page);
  await play.getByLabel("Language").selectOption("de");
  await button(play, "Play").click();
  await play.getByRole("log").getByText("not translated").waitFor();
  await play.getByRole("button", { name: "Bye." }).click();
  await play.getByText("The talk ends.").waitFor();
  const files = await button(play, "Hear this line").evaluateAll((all) =>
    all.map((it) => it.title),
  );
  assert.deepEqual(files, ["audio/inn/hello.Ida.wav", "audio/bye.wav"]);
});

test("the top bar tells of findings and failing tests, and a mended mark dims", async (t) => {
  const { page, write } = await openEditor(t, { "inn.wag": FAULTY });
  const bar = page.getByRole("banner");
  await button(bar, "No problems").click();
  await button(page, "Verify").click();
  await button(bar, "2 findings").waitFor();
  const mark = page.locator("main").getByRole("button", { name: /^Fault: / });
  assert.equal(await mark.getAttribute("data-outdated"), "false");

  write("inn.wag", FAULTY.replace("gold = 0", "gold = 2").replace("* Pay.", "* New.\n* Pay."));
  await button(bar, "2 earlier findings").waitFor();
  await mark.and(page.locator("[data-outdated=true]")).click();
  await playtestOf(page).getByText("5 each.").waitFor();
  await playtestOf(page).getByText("no longer leads to the fault").waitFor();
  write("tests/a.wagtest", "talk inn\nIda: Eh?\n");
  await bar.getByText("1 failing test").waitFor();
});

test("a line in pieces is one paragraph, and a timed menu tells of its default", async (t) => {
  const script = `query wet() -> bool = true
Oda: We ran
+ through the <b>rain</b> [if wet()]
+, and missed it.
menu [#timeout: 5]
* Swim.
* Stare. [#default]
`;
  const { page } = await openEditor(t, { "inn.wag": script });
  const play = playtestOf(page);
  await button(play, "Play").click();
  await play.getByText("(in a game, choice 2 is taken after 5 seconds)").waitFor();
  const said = await play.locator(".told p").allTextContents();
  assert.deepEqual(said, ["OdaWe ran through the rain, and missed it."]);
});
