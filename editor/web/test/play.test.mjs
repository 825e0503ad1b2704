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
