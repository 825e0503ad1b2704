import assert from "node:assert/strict";
import { test } from "node:test";
import { build, choices, keys, open, press, rows, visit } from "./reader.mjs";
import { Folder, tone } from "./support.mjs";

const MENU =
  "menu [#timeout: 5]\n* Jump.\n* Hide. [needs false] [#default]\n* Freeze. [#default]\n";
const NEXT = "menu\n* Look up.\n* Look down.\n";
const TIMED = ["Jump.", "Hide.", "Freeze."];
const BRIEF = build({ "a.wag": `query wet() -> bool = true\n: Go. [if wet()]\n${MENU}${NEXT}` });

/** With a clock that moves only by `pass`. */
async function openStill(t, url, settings) {
  const page = await open(t, url, settings);
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await page.evaluate(() => localStorage.clear());
  return visit(page);
}

async function pass(page, seconds) {
  // The browser tells what is in view in real time.
  await page.screenshot();
  await page.clock.runFor(seconds * 1000);
}

const left = (page) => page.getByRole("timer", { name: "Seconds left" }).textContent();

test("a menu counts down, and then takes its first enabled default", async (t) => {
  const page = await openStill(t, BRIEF);
  assert.equal(await left(page), "5");
  assert.equal(await page.getByTitle("Taken when time is up").textContent(), "3Freeze.");
  await pass(page, 2.5);
  assert.equal(await left(page), "3");
  await pass(page, 2.8);
  assert.deepEqual(await rows(page), ["Go.", "Freeze."]);
  assert.equal(await page.getByRole("timer").count(), 0);

  await keys(page, "1");
  assert.deepEqual(await rows(page), ["Go.", "Freeze."], "a late key picks nothing");
  await pass(page, 60);
  await keys(page, "2");
  assert.deepEqual(await rows(page), ["Go.", "Freeze.", "Look down.", "The end"]);
});

test("a pick stops the clock, and going back or returning gives the whole time", async (t) => {
  const page = await openStill(t, BRIEF);
  await pass(page, 4);
  await keys(page, "1");
  await pass(page, 60);
  assert.deepEqual(await rows(page), ["Go.", "Jump."]);
  await press(page, "Back");
  assert.equal(await left(page), "5");
  await pass(page, 4);
  await visit(page);
  await pass(page, 4);
  assert.deepEqual(await choices(page), TIMED);
});

test("the clock waits while the reader cannot attend to it", async (t) => {
  const page = await openStill(t, BRIEF);
  const hide = (value) =>
    page.evaluate(
      (value) => Object.defineProperty(document, "hidden", { value, configurable: true }),
      value,
    );
  const scrollAway = (isAway) =>
    page.evaluate((isAway) => {
      document.body.style.paddingTop = isAway ? "300vh" : "";
      scrollTo(0, 0);
    }, isAway);
  const cover = (isOn) =>
    page.evaluate((isOn) => {
      if (isOn) document.body.appendChild(document.createElement("dialog")).showModal();
      else document.querySelector("dialog").remove();
    }, isOn);
  const answers = () => page.getByText("Answers", { exact: true }).click();
  await pass(page, 1.5);
  for (const hold of [hide, scrollAway, cover, answers]) {
    await hold(true);
    await pass(page, 20);
    await hold(false);
    assert.equal(await left(page), "4", hold.name);
  }
  await pass(page, 4);
  assert.deepEqual(await rows(page), ["Go.", "Freeze."]);
});

test("the clock starts once the lines could be read", async (t) => {
  const page = await openStill(t, build({ "a.wag": `: ${"word ".repeat(39)}stop.\n${MENU}` }));
  await pass(page, 9.9);
  assert.equal(await left(page), "5");
  await pass(page, 2.5);
  assert.equal(await left(page), "3");
});

test("the clock starts once the lines have been heard", async (t) => {
  const audio = new Folder({ "a/go.Ida.wav": tone(6000) });
  const script = `* Begin.\nIda: Go. [@go]\n${MENU}`;
  const page = await openStill(t, build({ "a.wag": script }, "--audio", audio.path));
  await keys(page, "1");
  await pass(page, 20);
  assert.equal(await left(page), "5");
  await press(page, "Mute");
  await pass(page, 5.5);
  assert.equal((await rows(page))[2], "Freeze.");
});

test("the reader can turn time limits off, and that is remembered", async (t) => {
  const page = await openStill(t, BRIEF);
  await page.getByLabel("No time limits").check();
  await pass(page, 20);
  await visit(page);
  await pass(page, 20);
  assert.deepEqual([await choices(page), await page.getByRole("timer").count()], [TIMED, 0]);
  await page.getByLabel("No time limits").uncheck();
  assert.equal(await left(page), "5");
});

test("no clock runs without a number of seconds and a default that can be picked", async (t) => {
  const menus = [
    "menu [#timeout: 1]\n* A.",
    "menu [#timeout: 1]\n* A.\n* B. [if false] [#default]",
    "menu [#timeout: 1]\n* A.\n* B. [needs false] [#default]",
    "menu [#timeout: 1]\n* A. [#default: false]",
    ...["0", "-1", "soon", '"1"'].map((it) => `menu [#timeout: ${it}]\n* A. [#default]`),
  ];
  const page = await openStill(t, build({ "a.wag": menus.join("\n") }));
  for (const [index, menu] of menus.entries()) {
    await pass(page, 3);
    assert.equal((await rows(page)).length, index, menu);
    assert.equal(await page.getByLabel("No time limits").isVisible(), false);
    await keys(page, "1");
  }
});
