// The reader's place: whose it is, and what becomes of it.

import assert from "node:assert/strict";
import { copyFileSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { apply, difference } from "../dist/player/moment.js";
import { build, choices, keys, notice, open, press, rebuild, rows, visit } from "./reader.mjs";
import { FERRY, Folder } from "./support.mjs";

const WALK = `global steps = 0
global spare = 1
: The road begins. [@begins]
-> road
== road
: Step {steps}. [@step]
* Walk on. [@walk]
    set steps += 1
    set spare += 1
    -> road
`;
const last = async (page) => (await rows(page)).at(-1);

function edit(folder, change) {
  folder.write("main.wag", change(String(folder.read("main.wag"))));
  return rebuild(folder);
}

test("a reader who has chosen nothing gets the new opening", async (t) => {
  const folder = new Folder({ "main.wag": WALK });
  const page = await open(t, rebuild(folder));
  await visit(
    page,
    edit(folder, (it) => it.replace(": The road begins.", ": Dawn.\n: A road.")),
  );
  assert.deepEqual([await rows(page), await notice(page)], [["Dawn.", "A road.", "Step 0."], ""]);
});

test("a rebuild rewords the transcript, and says so once", async (t) => {
  const folder = new Folder({ "main.wag": WALK });
  const page = await open(t, rebuild(folder));
  await keys(page, "1");
  const redraft = (it) =>
    it
      .replace("Step", "Mile")
      .replace("Walk", "Ride")
      .replace(/.*spare.*\n/g, "");
  await visit(page, edit(folder, redraft));
  const reworded = ["The road begins.", "Mile 0.", "Ride on.", "Mile 1."];
  assert.deepEqual(await rows(page), reworded);
  assert.match(await notice(page), /has been updated/);
  await visit(page);
  assert.deepEqual([await rows(page), await notice(page)], [reworded, ""]);
});

test("play goes on when the menu that was open is deleted", async (t) => {
  const script = ": One.\n: Two.\n* Go.\n: Three.\n* Stop. [@stop]\n: Four.\n";
  const folder = new Folder({ "main.wag": script });
  const page = await open(t, rebuild(folder));
  await keys(page, "1");
  await visit(
    page,
    edit(folder, (it) => it.replace(/.*@stop.*\n/, "")),
  );
  assert.deepEqual((await rows(page)).slice(-2), ["Four.", "The end"]);
});

test("the place goes with the story, not with its title or its file", async (t) => {
  const folder = new Folder({ "main.wag": WALK });
  const page = await open(t, rebuild(folder));
  await keys(page, "11");
  const url = rebuild(folder, "--title", "Another Name");
  copyFileSync(`${folder.path}/page.html`, `${folder.path}/copy.html`);
  folder.write("main.wag", ": The sea.\n* Swim.\n");
  assert.deepEqual(await rows(await visit(page, rebuild(folder))), ["The sea."]);
  assert.equal(await last(await visit(page, url.replace("page.html", "copy.html"))), "Step 2.");
});

test("a look at an older build leaves the place in the newer", async (t) => {
  const folder = new Folder({ "main.wag": `${WALK}* Rest. [@rest]\n` });
  const older = rebuild(folder).replace("page.html", "older.html");
  copyFileSync(`${folder.path}/page.html`, `${folder.path}/older.html`);
  const newer = edit(folder, (it) => `${it}    -> camp\n== camp\n: Embers.\n* Sleep.\n`);
  const page = await open(t, newer);
  await keys(page, "2");
  assert.notDeepEqual(await choices(await visit(page, older)), ["Sleep."]);
  assert.deepEqual(await choices(await visit(page, newer)), ["Sleep."]);
});

test("two stories that use one large module have a place each", async (t) => {
  const shared = Array.from({ length: 12 }, (_, n) => `: Rain ${n}. [@rain${n}]\n`).join("");
  const [north, south] = ["North", "South"].map((name) => {
    const main = `: ${name}.\n* Into the ${name}.\n: Far ${name}.\n* Wait in the ${name}.\ncall rain\n`;
    const files = { "chinwag.toml": 'start = "main"\n', "main.wag": main, "rain.wag": shared };
    return rebuild(new Folder(files), "--title", name);
  });
  const page = await open(t, north);
  await keys(page, "1");
  assert.deepEqual(await rows(await visit(page, south)), ["South."]);
  await keys(page, "1");
  assert.equal(await last(await visit(page, north)), "Far North.");
});

test("the `id` setting tells apart stories that have the same lines", async (t) => {
  const named = (id) => build({ "main.wag": WALK, "chinwag.toml": `[page]\nid = "${id}"\n` });
  const page = await open(t, named("north"));
  await keys(page, "1");
  assert.equal(await last(await visit(page, named("south"))), "Step 0.");
  assert.equal(await last(await visit(page, named("north"))), "Step 1.");
});

test("a second tab is followed", async (t) => {
  const url = build({ "main.wag": WALK });
  const first = await open(t, url);
  await keys(await visit(await first.context().newPage(), url), "111");
  await first.getByText("Step 3.").waitFor();
});

test("a tab that has slept through another's moves does not undo them", async (t) => {
  const prepare = () => addEventListener("storage", (event) => event.stopImmediatePropagation());
  const url = build({}, FERRY);
  const first = await open(t, url, { prepare });
  const second = await visit(await first.context().newPage(), url);
  const arrival = (page) =>
    page.waitForFunction(
      (moves) => Object.values(localStorage).join().includes(moves),
      '"moves":2',
    );
  await keys(second, "31");
  const count = (await rows(second)).length;
  await arrival(first);
  await first.getByLabel("Language").selectOption("de");
  assert.equal((await rows(await visit(first))).length, count);
  await second.waitForFunction(() => Object.values(localStorage).join().includes('"de"'));
  await press(second, "Back");
  assert.deepEqual(await rows(second), await rows(first));
});

test("a story of many variables keeps its place, and the way back", async (t) => {
  const globals = Array.from({ length: 1500 }, (_, n) => `global a_rather_long_flag_${n} = ${n}\n`);
  const page = await open(t, build({ "main.wag": globals.join("") + WALK }));
  await keys(page, "1".repeat(110));
  assert.ok((await page.evaluate(() => Object.values(localStorage).join().length)) < 300_000);
  assert.equal(await last(await visit(page)), "Step 110.");

  const back = page.getByRole("button", { name: "Back" });
  await back.focus();
  for (let step = 0; step < 105; step++) await page.keyboard.press("Enter");
  assert.ok(await back.isDisabled());
  await keys(page, "1");
  assert.equal(await last(page), "Step 11.");
  await press(page, "Back");
  const asked = page.waitForEvent("dialog").then((dialog) => dialog.dismiss());
  await Promise.all([asked, press(page, "Restart")]);
  assert.deepEqual(await choices(page), ["Walk on."]);
});

test("a place that version 0.1 stored opens, in its own story only", async (t) => {
  const stored = readFileSync(new URL("first-place.json", import.meta.url), "utf8");
  const returnTo = async (script) => {
    const page = await open(t, build({ "main.wag": script }, "--title", "walk"));
    await page.evaluate((place) => {
      localStorage.clear();
      localStorage.setItem(`chinwag:${location.pathname}:walk`, place);
    }, stored);
    return visit(page);
  };
  const page = await returnTo(WALK);
  assert.deepEqual([await last(page), await notice(page)], ["Step 2.", ""]);
  await press(page, "Back");
  assert.equal(await last(await visit(page)), "Step 1.");
  assert.deepEqual(await rows(await returnTo(": The sea.\n* Swim.\n")), ["The sea."]);
});

test("it plays without storage, and past a damaged place", async (t) => {
  const url = build({ "main.wag": WALK });
  const prepare = () => Object.defineProperty(globalThis, "localStorage", { value: null });
  const forgetful = await open(t, url, { prepare });
  await keys(forgetful, "1");
  assert.equal(await last(forgetful), "Step 1.");
  assert.match(await notice(forgetful), /not keeping/);

  const page = await open(t, url);
  await page.evaluate(() => {
    const key = Object.keys(localStorage).find((it) => it.startsWith("chinwag-place:"));
    localStorage.setItem(key, '{"save":"AAAA","entries":[]}');
  });
  assert.match(await notice(await visit(page)), /could not be read/);
  await keys(page, "1");
  assert.deepEqual([await last(page), await notice(page)], ["Step 1.", ""]);
});

test("a difference gives back the later moment", () => {
  let seed = 1;
  const below = (most) => {
    seed = (seed * 48271) % 2147483647;
    return seed % most;
  };
  const letters = (count) => Array.from({ length: count }, () => "ab"[below(2)]).join("");
  for (let round = 0; round < 2000; round++) {
    const earlier = letters(below(300));
    const piece = () => (below(3) ? earlier.slice(below(300), below(300)) : letters(below(9)));
    const later = Array.from({ length: below(6) }, piece).join("");
    assert.equal(apply(earlier, difference(earlier, later)), later);
  }
});
