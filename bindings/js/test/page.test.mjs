// The player, in pages that `chinwag build --html` wrote, opened as files.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { FERRY, Folder, launch } from "./support.mjs";

const browser = await launch();
after(() => browser.close());

function build(files, ...args) {
  const folder = new Folder(files);
  if (Object.keys(files).length > 0) folder.chinwag("fmt");
  folder.chinwag("build", "--html", "-o", "page.html", ...args);
  return pathToFileURL(`${folder.path}/page.html`).href;
}

/** The test fails if the page reports an error, or asks for anything but itself. */
async function open(t, url, prepare = () => {}) {
  const page = await browser.newPage({ reducedMotion: "reduce" });
  const troubles = [];
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("console", (message) => troubles.push(message.text()));
  page.on("request", (request) => request.url() === url || troubles.push(request.url()));
  t.after(() => page.close().then(() => assert.deepEqual(troubles, [])));
  await page.addInitScript(prepare);
  await page.goto(url);
  await page.getByRole("group").waitFor();
  return page;
}

const rows = (page) => page.getByRole("log").locator("p").allTextContents();
const press = (page, name) => page.getByRole("button", { name }).click();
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
  await page.getByLabel("Language").selectOption("en");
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
  assert.match(await page.getByRole("alert").textContent(), /must be a whole number/);
  await page.getByRole("textbox").fill("");
  await page.getByRole("textbox").pressSequentially("21\n");
  await press(page, "false");
  assert.ok((await rows(page)).includes("It is 9. You are 21."));
  await page.keyboard.press("1");
  assert.ok(await page.getByRole("button", { name: "A room. price: 40" }).isDisabled());
  await page.keyboard.press("2");
  assert.equal((await rows(page)).at(-1), "main.wag:7: cannot divide by zero");
});

test("with no default start it offers the modules, and an endless talk waits", async (t) => {
  const files = { "ann.wag": "Ann: Hello.\nend met\n", "bo.wag": "== again\nBo: And.\n-> again\n" };
  const page = await open(t, build(files));
  await press(page, "ann");
  assert.deepEqual(await rows(page), ["Talk: ann", "Ann Hello.", "The end: met"]);
  await press(page, "bo");
  const before = (await rows(page)).length;
  await press(page, "Continue");
  assert.ok((await rows(page)).length > before);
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

test("it plays without storage, and past a damaged save", async (t) => {
  const refuse = () => Object.defineProperty(globalThis, "localStorage", { value: null });
  const damage = () => Object.assign(Storage.prototype, { getItem: () => '{"save":"AAAA"}' });
  for (const [prepare, said] of [
    [refuse, /not keeping/],
    [damage, /could not be read/],
  ]) {
    const page = await open(t, ferry, prepare);
    await page.keyboard.press("1");
    assert.equal((await rows(page))[1], "Go down to the ferry.");
    assert.match(await page.getByRole("status").textContent(), said);
  }
});
