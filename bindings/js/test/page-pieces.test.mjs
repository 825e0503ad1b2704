import assert from "node:assert/strict";
import { test } from "node:test";
import { build, keys, open, press, rows, showWorkings, visit } from "./reader.mjs";
import { Folder, tone } from "./support.mjs";

const BOAT = `
command shake()
Oda (whispering): We <i>ran</i> [@ran]
+ at a stroll [if false] [@stroll]
do shake()
+ from the <b>dog</b> [@dog]
+, and missed it. [@missed]
* Oh [say] [@oh]
* Shrug. [@shrug]
+, well. [@well]
`;
const WHOLE = "Oda We ran from the dog, and missed it.";
const GERMAN = 'msgctxt "a@missed"\nmsgid ", and missed it."\nmsgstr ", vergebens."\n';

test("pieces are added to their line, whatever the reader does", async (t) => {
  const page = await open(t, build({ "a.wag": BOAT, "locales/de.po": GERMAN }));
  assert.deepEqual(await rows(page), [WHOLE]);
  assert.deepEqual(await page.locator("p > span > :is(i, b)").allTextContents(), ["ran", "dog"]);
  await keys(page, "1");
  assert.deepEqual(await rows(page), [WHOLE, "Oh, well.", "The end"]);
  await press(page, "Back");
  await keys(page, "2");
  assert.deepEqual(await rows(await visit(page)), [WHOLE, "Shrug.", "Oda …, well.", "The end"]);
  await showWorkings(page);
  assert.deepEqual((await rows(page)).slice(0, 2), [WHOLE, "shake()"]);
  await page.getByLabel("Language").selectOption("de");
  assert.equal((await rows(page))[0], "Oda We ran from the dog, vergebens.");
});

test("a line is added to one that runs on", async (t) => {
  const script = "* Nod.\n  Oda: He nods. [runs on]\n* Wait.\n: He has <i>tea</i>.";
  const page = await open(t, build({ "a.wag": script }));
  await keys(page, "1");
  assert.deepEqual(await rows(await visit(page)), ["Nod.", "Oda He nods. He has tea.", "The end"]);
  assert.deepEqual(await page.locator("p > span > i").allTextContents(), ["tea"]);
  await press(page, "Back");
  await keys(page, "2");
  assert.deepEqual(await rows(page), ["Wait.", "He has tea.", "The end"]);
});

test("a later piece is all that a screen reader hears, and Back takes it off", async (t) => {
  const page = await open(t, build({ "a.wag": `${": Line.\n".repeat(39)}: One\n+ more.` }));
  await page.evaluate(() => {
    window.added = [];
    const note = ({ addedNodes }) =>
      window.added.push(...[...addedNodes].map((it) => it.textContent));
    const observer = new MutationObserver((changes) => changes.forEach(note));
    observer.observe(document.querySelector("[role=log]"), { childList: true, subtree: true });
  });
  await keys(page, "1");
  assert.deepEqual(await page.evaluate(() => window.added), [" more.", "The end"]);
  assert.equal((await rows(page))[39], "One more.");
  await press(page, "Back");
  assert.equal((await rows(page)).at(-1), "One");
});

test("a piece outlasts the beginning of its line in a long transcript", async (t) => {
  const page = await open(
    t,
    build({ "a.wag": `Ida: One\n+ two\n+ three.\n${": Line.\n".repeat(193)}` }),
  );
  await keys(page, "1111");
  assert.equal((await rows(page))[0], "Ida … two three.");
});

test("one button plays the recordings of a line's pieces", async (t) => {
  const audio = new Folder({ "a/ran.Oda.wav": tone(10), "a/missed.Oda.wav": tone(6000) });
  const prepare = () => {
    const { play } = HTMLMediaElement.prototype;
    HTMLMediaElement.prototype.play = function () {
      window.sound = this;
      return play.call(this);
    };
  };
  const page = await open(t, build({ "a.wag": BOAT }, "--audio", audio.path), { prepare });
  await press(page, "Mute");
  await press(page, "Listen");
  await page.waitForFunction(() => window.sound.duration > 50 && !window.sound.paused);
  await page.getByRole("button", { name: "Listen", pressed: true }).click();
  assert.ok(await page.evaluate(() => window.sound.paused));
});
