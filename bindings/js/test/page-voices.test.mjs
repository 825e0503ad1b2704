// Recordings, in pages that `chinwag build --html --audio` wrote. Each is known by its length.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { truncateSync } from "node:fs";
import { test } from "node:test";
import { build, notice, open, press, rebuild, visit } from "./reader.mjs";
import { CHINWAG, Folder, launch, tone } from "./support.mjs";

/** Holds each recording at its start until the test lets it run, and notes those that begin. */
function listen() {
  const { play } = HTMLMediaElement.prototype;
  globalThis.heard = [];
  HTMLMediaElement.prototype.play = function () {
    globalThis.audio = Object.assign(this, { defaultPlaybackRate: 0, playbackRate: 0 });
    const playing = play.call(this);
    playing.then(
      () => heard.push(Math.round(this.duration * 100)),
      ({ name }) => name === "NotAllowedError" && globalThis.onRefusal?.(),
    );
    return playing;
  };
}

async function hears(page, ...lengths) {
  await page.waitForFunction((count) => heard.length >= count, lengths.length);
  assert.deepEqual(await page.evaluate(() => heard.splice(0)), lengths);
}
const finish = (page) => page.evaluate(() => Object.assign(audio, { playbackRate: 1 }) && null);
const sounding = (page) => page.locator("p:has([aria-pressed=true])").allTextContents();
const row = (page, hasText) => page.locator("[role=log] > p", { hasText });

async function assertSilent(page) {
  assert.ok(await page.evaluate(() => globalThis.audio?.paused ?? true));
  assert.deepEqual(await sounding(page), []);
}

const INN = {
  "chinwag.toml": 'language = "en"\n',
  "inn.wag": `* Knock. [@knock]
Ida: Who's there? [@who]
: A pause. [@pause]
Ida: Speak up. [#voice: "101"] [@up]
* A friend. [say] [@friend]
    Ida: Come in. [@in]
* Nobody. [@nobody]
: Silence. [@silence]
* Bye. [@bye]
`,
  "locales/de.po": 'msgctxt "inn@who"\nmsgid "Who\'s there?"\nmsgstr "Wer da?"\n',
  "audio/inn/who.Ida.wav": tone(11),
  "audio/101.wav": tone(12),
  "audio/inn/friend.player.wav": tone(13),
  "audio/inn/in.Ida.wav": tone(14),
  "audio/de/inn/who.Ida.wav": tone(21),
};
const voiced = (files) => rebuild(new Folder(files), "--audio", "audio");
const inn = voiced(INN);

async function knock(t, url = inn) {
  const page = await open(t, url, { prepare: listen });
  await press(page, "Knock.");
  return page;
}

test("new lines sound in turn, and a spoken choice before its answer", async (t) => {
  const page = await knock(t);
  await hears(page, 11);
  assert.deepEqual(await sounding(page), ["Ida Who's there?"]);
  assert.equal(await row(page, "A pause.").getByRole("button").count(), 0);
  await finish(page);
  await hears(page, 12);
  await page.keyboard.press("1");
  await hears(page, 13);
  assert.deepEqual(await sounding(page), ["A friend."]);
  await finish(page);
  await hears(page, 14);
  await finish(page);
  await page.locator("p [aria-pressed=true]").waitFor({ state: "detached" });
  await assertSilent(page);
});

test("a move, a step back and a change of language each stop the sound", async (t) => {
  for (const act of [
    (page) => page.keyboard.press("2"),
    (page) => press(page, "Back"),
    (page) => page.getByLabel("Language").selectOption("de"),
  ]) {
    const page = await knock(t);
    await hears(page, 11);
    await act(page);
    await assertSilent(page);
  }
});

test("a row's button plays on from it as far as the next move, and stops it", async (t) => {
  const page = await knock(t);
  await hears(page, 11);
  await page.keyboard.press("1");
  await hears(page, 13);
  await visit(page);
  await assertSilent(page);
  const button = (text) => row(page, text).getByRole("button", { name: "Listen" });
  await button("Who's there?").click();
  await hears(page, 11);
  await button("Who's there?").click();
  await assertSilent(page);
  await button("Speak up.").click();
  await hears(page, 12);
  await page.getByLabel("Show the workings").check();
  assert.deepEqual(await sounding(page), ["Ida Speak up."]);
  await finish(page);
  await page.locator("p [aria-pressed=true]").waitFor({ state: "detached" });
  await hears(page);
});

test("Mute stops the sound and lasts, and a row can still be heard", async (t) => {
  const page = await knock(t);
  await hears(page, 11);
  await press(page, "Mute");
  await assertSilent(page);
  await visit(page);
  await page.getByRole("button", { name: "Mute", pressed: true }).waitFor();
  await page.keyboard.press("1");
  await assertSilent(page);
  await row(page, "Come in.").getByRole("button").click();
  await hears(page, 14);
  await press(page, "Mute");
  await press(page, "Back");
  await page.keyboard.press("1");
  await hears(page, 13);
});

test("a language has its own recordings and words, and else the scripts' recordings", async (t) => {
  const page = await knock(t);
  await hears(page, 11);
  await page.getByLabel("Language").selectOption("de");
  await page.getByRole("button", { name: "Ton aus" }).waitFor();
  await row(page, "Wer da?").getByRole("button", { name: "Anhören" }).click();
  await hears(page, 21);
  await finish(page);
  await hears(page, 12);
});

test("a damaged recording is passed over, and the reader is told", async (t) => {
  const page = await knock(t, voiced({ ...INN, "audio/inn/who.Ida.wav": "not a sound" }));
  await hears(page, 12);
  assert.equal(await notice(page), "A recording could not be played.");
});

test("a page with no recordings has no buttons for them", async (t) => {
  const page = await knock(t, rebuild(new Folder(INN)));
  assert.equal(await page.getByRole("button", { name: /Mute|Listen/ }).count(), 0);
});

test("the opening sounds at once if the browser allows it, and else waits for a click", async (t) => {
  const files = { "main.wag": "Ida: Hello. [@a]\n", "audio/main/a.Ida.wav": tone(15) };
  const url = voiced(files);
  for (const policy of ["no-user-gesture-required", "document-user-activation-required"]) {
    const browser = await launch(`--autoplay-policy=${policy}`);
    t.after(() => browser.close());
    const page = await browser.newPage();
    await page.addInitScript(listen);
    await page.addInitScript(() => Object.assign(globalThis, { onRefusal: () => console.log("") }));
    // Any look at the page would count as a gesture.
    const refused = policy.startsWith("document") && page.waitForEvent("console");
    await page.goto(url);
    if (await refused) {
      await assertSilent(page);
      assert.equal(await notice(page), "");
      await press(page, "Listen");
    }
    await hears(page, 15);
  }
});

function built(folder) {
  const args = ["build", "--html", "--audio", "audio", "-o", "page.html"];
  const { status, stdout, stderr } = spawnSync(CHINWAG, args, { cwd: folder.path });
  return `${status} ${stdout}${stderr}`;
}

test("an outdated recording plays, and `build` warns until it is accepted", async (t) => {
  const folder = new Folder(INN);
  folder.chinwag("voice", "--audio", "audio");
  folder.chinwag("voice", "--audio", "audio/de", "--lang", "de");
  assert.doesNotMatch(built(folder), /other words|leaves out/);
  folder.write("inn.wag", INN["inn.wag"].replace("Who's there?", "Who is it?"));
  const manifest = folder.read("voice.jsonl");
  assert.match(built(folder), /^0 .*other words: inn\/who.Ida.wav\n/s);
  assert.match(built(folder), /other words: de\/inn\/who.Ida.wav\n/);
  assert.deepEqual(folder.read("voice.jsonl"), manifest);
  await hears(await knock(t, rebuild(folder, "--audio", "audio")), 11);
  folder.chinwag("voice", "--audio", "audio", "--accept", "inn/who.Ida");
  assert.doesNotMatch(built(folder), /other words: inn/);
});

test("`build` names what it leaves out, and refuses no recordings or too many", () => {
  const folder = new Folder({ ...INN, "audio/old.wav": tone(1), "audio/inn/pause.wem": "x" });
  folder.write("audio/inn/silence.wav", tone(12));
  const told = built(folder);
  assert.match(told, /^0 .*with 5 recordings/s);
  assert.match(told, /1 file that no line asks for: old.wav\n/);
  assert.match(told, /1 file that a browser cannot play: inn\/pause.wem\n/);
  truncateSync(`${folder.path}/audio/101.wav`, 100 << 20);
  assert.match(built(folder), /^1 .*101 MiB, and a page holds at most 100 MiB/s);
  const none = new Folder({ "main.wag": ": Hm. [@a]\n", "audio/main/a.wav": "" });
  assert.match(built(none), /^1 .*no line of the story has a recording/s);
});

test("a Yack line sounds by its number, and a speaker that the game would name by the key", async (t) => {
  const folder = new Folder({
    "dock.yack": '1 SAY(7,"Knock.") -> on\n=== on ===\nann: SAY(8,"Yes?")\n',
    "audio/EN_gb/7.WAV": tone(7),
    "audio/en/8.wav": tone(8),
    "chinwag.toml": 'language = "en-GB"\n',
  });
  const page = await knock(t, build({}, folder.path, "--audio", `${folder.path}/audio`));
  await hears(page, 7);
  await finish(page);
  await hears(page, 8);
  const script = "character Old Tom\nextern who: speaker = Old Tom\n* Knock.\nwho: Yes? [@a]\n";
  const url = voiced({ "main.wag": script, "audio/main/a.Old_Tom.wav": tone(9) });
  await hears(await knock(t, url), 9);
});
