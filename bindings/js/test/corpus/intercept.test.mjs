// The Intercept, imported, against what inkjs makes of it. It needs ../shared, and inkjs on NODE_PATH.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { choices, open, rebuild, rows, visit } from "../reader.mjs";
import { CHINWAG, Folder, ROOT } from "../support.mjs";

const { Compiler, Story } = createRequire(import.meta.url)("inkjs/full");
const MAIN = join(ROOT, "../shared/corpus/ink/stories/intercept/main.ink");
const COMPILED = new Compiler(readFileSync(MAIN, "utf8").replace(/^\uFEFF/, "")).Compile().ToJson();

const plain = (text) =>
  text
    .replace(/<\/?\w+>/g, "")
    .replace(/\s+/g, " ")
    .trim();

function imported() {
  const folder = new Folder();
  folder.chinwag("import", MAIN, "-o", ".");
  return folder;
}

/** A whole play in ink: each turn's paragraphs, its menu and the pick. */
function turnsOf(seed) {
  const [story, turns] = [new Story(COMPILED), []];
  for (let dice = seed; ; ) {
    const said = story.ContinueMaximally().split("\n").map(plain).filter(Boolean);
    const menu = story.currentChoices.map((choice) => plain(choice.text));
    dice = (dice * 48271) % 2147483647;
    turns.push({ said, menu, pick: dice % menu.length });
    if (menu.length === 0) return turns;
    story.ChooseChoiceIndex(dice % menu.length);
  }
}

function host(folder, requests) {
  const input = requests.map((request) => `${JSON.stringify(request)}\n`).join("");
  const replies = execFileSync(CHINWAG, ["play", folder.path, "--json"], { input, stdio: "pipe" });
  return replies
    .toString()
    .trim()
    .split("\n")
    .map((reply) => JSON.parse(reply));
}

test("a translator gets all of its text", () => {
  const folder = imported();
  folder.chinwag("loc", "export", "--lang", "de", "-o", "de.po");
  const file = folder.read("de.po").toString().replaceAll('"\n"', "");
  const sources = [...file.matchAll(/^msgid (".*")$/gm)].map((found) => JSON.parse(found[1]));
  const exported = plain(sources.join(" ").replace(/\\(.)/g, "$1"));
  const texts = new Set();
  JSON.parse(COMPILED, (_, value) => {
    if (typeof value === "string" && value.startsWith("^")) texts.add(plain(value.slice(1)));
    return value;
  });
  assert.ok(texts.size > 500);
  assert.deepEqual(
    [...texts].filter((text) => !exported.includes(text)),
    [],
  );
});

test("its page shows ink's paragraphs and menus, and keeps the reader's place", async (t) => {
  const url = rebuild(imported());
  for (const seed of [1, 2, 3]) {
    const page = await open(t, url);
    for (const [number, { said, menu, pick }] of turnsOf(seed).entries()) {
      if (number % 10 === 9) await visit(page);
      const wanted = menu.length > 0 ? said : [...said, "The end"];
      const shown = (await rows(page)).map(plain);
      assert.deepEqual(shown.slice(shown.length - wanted.length), wanted);
      if (menu.length === 0) break;
      assert.deepEqual((await choices(page)).map(plain), menu);
      await page.locator("li > button").nth(pick).click();
    }
  }
});

test("a save from any turn survives an edit", () => {
  const [folder, turns] = [imported(), turnsOf(4)];
  // A `next` at a menu is refused and changes nothing, so there may be more than a turn needs.
  const onward = Array(60).fill({ do: "next" });
  const play = (from) =>
    turns.slice(from, -1).flatMap(({ pick }) => [{ do: "choose", index: pick }, ...onward]);
  const story = (replies) =>
    replies.flatMap((reply) => reply.text ?? reply.choices?.map((choice) => choice.text) ?? []);

  const saving = play(0).flatMap((it) => (it.do === "choose" ? [{ do: "save" }, it] : it));
  const before = host(folder, [{ do: "start" }, ...onward, ...saving]);
  assert.ok(before.some((reply) => reply.event === "end"));

  // Rewords hundreds of lines, and moves every row and id down by a new section.
  const reword = (text) => text.replaceAll("Harris", "Mallory");
  const script = reword(folder.read("main.wag").toString());
  folder.write("main.wag", script.replace(/^== /m, "== foreword\n: It is 1942.\n* Go on.\n\n== "));
  folder.chinwag("fmt");

  const saves = [...before.entries()].filter(([, reply]) => reply.event === "saved");
  assert.ok(saves.length > 20);
  for (const [turn, [at, { save }]] of saves.entries()) {
    const [loaded, ...after] = host(folder, [{ do: "load", save }, ...play(turn)]);
    assert.deepEqual(loaded.notes, []);
    assert.deepEqual(story(after), story(before.slice(at)).map(reword));
  }
});
