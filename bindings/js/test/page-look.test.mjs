// The page under fingers and keys, on a small screen, and in other languages.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { build, keys, open, PHONE, press, rows, showWorkings, visit } from "./reader.mjs";
import { FERRY, ROOT } from "./support.mjs";

const menu = Array.from({ length: 12 }, (_, n) => `* Topic ${n + 1}.\n`).join("");
const topics = build({ "main.wag": `== start\n${menu}-> start\n` });

test("a double click or tap is one pick", async (t) => {
  const middle = async (page) => {
    const { x, y, width, height } = await page.locator("li button").nth(3).boundingBox();
    return [x + width / 2, y + height / 2];
  };
  for (const [settings, twice] of [
    [{}, (page, at) => page.mouse.dblclick(...at, { delay: 60 })],
    [PHONE, (page, at) => page.touchscreen.tap(...at).then(() => page.touchscreen.tap(...at))],
  ]) {
    const page = await open(t, topics, settings);
    const at = await middle(page);
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(60_000);
    await twice(page, at);
    await page.clock.resume();
    assert.deepEqual(await rows(page), ["Topic 4."]);
    await press(page, "Topic 5.");
    assert.deepEqual(await rows(page), ["Topic 4.", "Topic 5."]);
  }
});

test("a number may have two digits, and Back keeps the focus", async (t) => {
  const page = await open(t, topics);
  await keys(page, "12131\n21");
  await page.getByRole("log").locator("p").nth(3).waitFor();
  assert.deepEqual(await rows(page), ["Topic 12.", "Topic 1.", "Topic 2.", "Topic 1."]);
  await page.getByRole("button", { name: "Back" }).focus();
  await keys(page, "\n".repeat(5));
  assert.deepEqual(await rows(page), []);
  assert.equal(await page.evaluate(() => document.activeElement.textContent), "Back");
});

test("on a phone, a choice has the width and a long title covers nothing", async (t) => {
  const choice =
    "* Tell her the truth. [#mood: secretly_lying] [#price: 40] [#icon: speech_bubble]";
  const script = `== start\n${": On and on.\n".repeat(20)}${choice}\n    -> start\n`;
  const url = build({ "main.wag": script }, "--title", "A Very Long Title ".repeat(20));
  const page = await open(t, url, PHONE);
  const button = page.locator("li button");
  assert.equal(await button.textContent(), "1Tell her the truth.");
  await showWorkings(page);
  assert.ok((await button.locator("> span").boundingBox()).width > 250);
  await button.tap();
  assert.ok((await page.locator("header").boundingBox()).height < 70);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
});

test("any colour can be read on either paper", async (t) => {
  const colours = ["black", "white", "yellow", "navy", "lime", "red", "blue", "transparent"];
  const url = build({
    "main.wag": `: ${colours.map((it) => `<color ${it}>a</color>`).join(" ")}\n`,
  });
  for (const colorScheme of ["light", "dark"]) {
    const page = await open(t, url, { colorScheme });
    const contrasts = await page.locator("[data-tag]").evaluateAll((spans) => {
      const luminance = (fillStyle) => {
        const canvas = Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), { fillStyle });
        canvas.fillRect(0, 0, 1, 1);
        const linear = (it) => (it <= 10 ? it / 3294 : ((it / 255 + 0.055) / 1.055) ** 2.4);
        const [red, green, blue] = Array.from(canvas.getImageData(0, 0, 1, 1).data, linear);
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
      };
      const paper = luminance(getComputedStyle(document.querySelector(".chinwag")).backgroundColor);
      const ratios = spans.map((span) => luminance(getComputedStyle(span).color) / paper);
      return ratios.map((ratio) => Math.max(ratio, 1 / ratio));
    });
    assert.equal(contrasts.filter((it) => it >= 4.5).length, colours.length, String(contrasts));
  }
});

test("it opens in the browser's language, with nothing in English", async (t) => {
  const page = await open(t, build({}, FERRY), { locale: "ar-EG" });
  await keys(page, "4");
  const text = await page
    .locator("header > button, [role=log], [role=group], footer")
    .allInnerTexts();
  assert.match(text.join(), /النهاية.*العب من جديد/s);
  assert.doesNotMatch(text.join(), /[a-z]/);
  await page.getByLabel("اللغة").selectOption("de");
  await (await visit(page)).getByRole("button", { name: "Noch einmal spielen" }).waitFor();
});

test("an untranslated text keeps its own direction", async (t) => {
  const files = {
    "main.wag": ": Tib sells eels. [@a]\n: Can I pet the eels? [@b]\n* May I? [@c]\n",
    "locales/ar.po": 'msgctxt "main@a"\nmsgid "Tib sells eels."\nmsgstr "Tib تبيع السمك."\n',
  };
  const page = await open(t, build(files), { locale: "ar" });
  const ways = await page
    .locator("[role=log] span, li span")
    .evaluateAll((all) => all.map((it) => `${it.lang} ${getComputedStyle(it).direction}`));
  assert.deepEqual(ways, ["ar rtl", "en ltr", "en ltr"]);
});

test("the manual's settings give the page its words and its questions", async (t) => {
  const manual = readFileSync(`${ROOT}/docs/page.md`, "utf8");
  const script = 'query has(item: text) -> bool\n: Agor. [if has("allwedd")]\n';
  const settings = /```toml\n(.*?)```/s.exec(manual)[1];
  const page = await open(t, build({ "main.wag": script, "chinwag.toml": settings }));
  await page.getByText("Oes gen ti allwedd?").waitFor();
  await press(page, /^Oes/);
  assert.deepEqual(await rows(page), ["Oes gen ti allwedd? Oes", "Agor.", "Y diwedd"]);
});

test("the manual lists every word of the page's own", async () => {
  const { WORDS } = await import("../dist/player/words.js");
  const manual = readFileSync(`${ROOT}/docs/page.md`, "utf8");
  const unlisted = Object.keys(WORDS.en).filter((key) => !manual.includes(`\`${key}\``));
  assert.deepEqual(unlisted, []);
});
