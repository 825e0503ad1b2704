// The player, in pages that `chinwag build --html` wrote, opened as files.

import assert from "node:assert/strict";
import { test } from "node:test";
import { build, choices, open, press, rows, showWorkings } from "./reader.mjs";
import { FERRY } from "./support.mjs";

const ferry = build({}, FERRY);

test("keys choose, a reload keeps the place, and Back and Restart undo", async (t) => {
  const page = await open(t, ferry);
  assert.equal(await page.title(), "ferry");
  const opening = await rows(page);
  assert.match(await page.locator("[role=log] i").textContent(), /^Mr Alder/);
  await page.keyboard.press("3");
  const withTib = await rows(page);
  assert.equal(withTib[1], "Talk to the girl on the barrel.");
  assert.match(withTib[2], /^Tib Eels!/);

  await press(page, "What are you selling?");
  await page.reload();
  await press(page, "Buy a smoked eel");
  assert.doesNotMatch(await page.locator("main").innerText(), /give\(/);
  await showWorkings(page);
  assert.ok((await rows(page)).includes('give("eel")'));
  await press(page, "Back");
  await press(page, "Back");
  assert.deepEqual(await rows(page), withTib);

  page.once("dialog", (dialog) => dialog.accept());
  await press(page, "Restart");
  assert.deepEqual(await rows(page), opening);
  assert.ok(await page.getByRole("button", { name: "Back" }).isDisabled());
});

test("a change of language rewords the whole transcript, and lasts", async (t) => {
  const page = await open(t, ferry);
  await page.keyboard.press("1");
  const english = await rows(page);
  await page.getByLabel("Language").selectOption("ar");
  await page.reload();
  await page.getByRole("button", { name: "ما قصة هذا الضباب؟" }).waitFor();
  const arabic = page.locator("[role=log] > p[lang=ar][dir=rtl]");
  assert.equal(await arabic.count(), english.length);
  assert.doesNotMatch((await rows(page)).join(""), /[a-z]/);
  await page.getByLabel("اللغة").selectOption("en");
  assert.deepEqual(await rows(page), english);
});

test("a change of language adds nothing to a live region, and the next move does", async (t) => {
  const page = await open(t, ferry);
  await page.keyboard.press("1");
  await page.evaluate(() => {
    globalThis.heard = [];
    new MutationObserver((changes) => {
      const live = changes.filter(({ target }) => target.closest("[aria-live]"));
      heard.push(...live.flatMap(({ addedNodes }) => [...addedNodes].map((it) => it.textContent)));
    }).observe(document.body, { childList: true, subtree: true });
  });
  await page.getByLabel("Language").selectOption("de");
  assert.deepEqual(await page.evaluate("heard"), []);
  const before = (await rows(page)).length;
  await page.locator("li button").first().click();
  assert.deepEqual(await page.evaluate("heard"), (await rows(page)).slice(before));
});

test("a script and a title that are full of HTML stay text", async (t) => {
  const html = "</script><img src=x onerror=alert(1)><!-- &amp; $& {{contents}}";
  const escaped = html.replace(/[<{}]/g, "\\$&");
  const script = `character Eve "<img src=x>"
command run(code: text)
Eve: ${escaped}
: <script>a</script> <color "url(x)">b</color> <color red>c</color> <b>d<i>e</i></b>
do run("<img src=x>")
* ${escaped} [#price: "<img src=x>"]
`;
  const page = await open(t, build({ "main.wag": script }, "--title", html));
  await showWorkings(page);
  assert.equal(await page.title(), html);
  assert.equal(await page.getByRole("heading").textContent(), html);
  assert.deepEqual(await rows(page), [`<img src=x> ${html}`, "a b c de", 'run("<img src=x>")']);
  assert.equal(await page.locator("li button").textContent(), `1${html}price: <img src=x>`);
  assert.equal(await page.locator("img, main script").count(), 0);
  assert.equal(await page.locator("b > i").textContent(), "e");
  const styles = await page
    .locator("[data-tag][style]")
    .evaluateAll((all) => all.map((it) => it.style.cssText));
  assert.deepEqual(styles, ["--tint: red;"]);
});

test("the reader answers what has no stand-in, and cannot pick what is disabled", async (t) => {
  const script = `query hour() -> int = 9
query age() -> int
query brave() -> bool
: It is {hour()}. You are {age()}.
* A room. [needs brave()] [#price: 40]
* Split the bill.
    : {1 / (hour() - 9)} each.
`;
  const page = await open(t, build({ "main.wag": script }));
  await page.getByRole("textbox").fill("old");
  await press(page, "Answer");
  assert.match(await page.getByRole("alert").textContent(), /whole number/);
  await page.getByRole("textbox").fill("");
  await page.getByRole("textbox").pressSequentially("21\n");
  await press(page, "No");
  assert.ok((await rows(page)).includes("It is 9. You are 21."));
  await page.keyboard.press("1");
  assert.ok(await page.getByRole("button", { name: "A room." }).isDisabled());
  await page.keyboard.press("2");
  assert.match((await rows(page)).at(-1), /^Something went wrong/);
  await showWorkings(page);
  assert.equal((await rows(page)).at(-1), "main.wag:7: cannot divide by zero");
});

test("with no default start it offers the modules, and an endless talk waits", async (t) => {
  const files = { "ann.wag": "Ann: Hello.\nend met\n", "bo.wag": "== again\nBo: And.\n-> again\n" };
  const page = await open(t, build(files));
  await press(page, "ann");
  assert.deepEqual(await rows(page), ["ann", "Ann Hello.", "The end"]);
  await press(page, "bo");
  const before = (await rows(page)).length;
  await press(page, "Continue");
  assert.equal((await rows(page)).length, before + 40);
  await page.keyboard.press("Enter");
  assert.equal((await rows(page)).length, before + 80);
});

test("a choice that is said is shown once", async (t) => {
  const page = await open(t, build({ "main.wag": "* Hello. [say]\n    Ann: Hi.\n" }));
  await page.keyboard.press("1");
  assert.deepEqual(await rows(page), ["Hello.", "Ann Hi.", "The end"]);
});

test("a mod's page plays it in its game, with its languages", async (t) => {
  const page = await open(t, build({}, `${FERRY}-mods/goose`, "--game", FERRY));
  await page.keyboard.press("1");
  await page.getByLabel("Language").selectOption("de");
  await page.getByRole("button", { name: "Wem gehört die Gans?" }).waitFor();
});

test("a mod that adds a module starts there, or where it is told to", async (t) => {
  const cave = { "cave.wag": ": Drip.\n== deep\n: Dark.\n" };
  const both = { ...cave, "well.wag": ": Splash.\n" };
  for (const [files, args, first] of [
    [cave, [], /^Drip/],
    [{ ...both, "chinwag.toml": 'start = "well"' }, [], /^Splash/],
    [both, ["--at", "cave.deep"], /^Dark/],
    [both, ["--at", "tib"], /^Tib Eels/],
  ]) {
    const page = await open(t, build(files, "--game", FERRY, ...args));
    assert.match((await rows(page))[0], first);
  }
  assert.throws(() => build(both, "--game", FERRY, "--at", "cove"), /--at: /);
});

test("an ending offers a new playthrough, and keeps its outcome to itself", async (t) => {
  const page = await open(t, build({ "main.wag": ": Hi. [once]\n* Ring.\n    end bell\n" }));
  await press(page, "Ring.");
  assert.deepEqual(await rows(page), ["Hi.", "Ring.", "The end"]);
  await page.keyboard.press("1");
  await showWorkings(page);
  assert.equal((await rows(page)).at(-1), "bell");
  await press(page, "Play again");
  assert.deepEqual([await rows(page), await choices(page)], [["Hi."], ["Ring."]]);
});
