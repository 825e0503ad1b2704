// A seeded writer who types, clicks and presses keys at random, and never waits for a save.
// CHINWAG_EFFORT multiplies the seeds.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import test from "node:test";
import { eventually, openEditor } from "./support.mjs";

const SEEDS = 2 * Number(process.env.CHINWAG_EFFORT ?? 1);
const MOVES = 40;

const FILES = {
  "chinwag.toml": 'start = "inn"\n',
  "inn.wag": `\ufeffglobal gold = 1
use chat
    reword @hi: Well met.

== start
/// Tired.
/// Slowly.
Ida: Evening. [@hello]
* Ale.   [if gold>0]
    Ida: We are out.
* Talk.
    call chat
-> cellar

== cellar
Rat: Squeak.
Rat: Squeak.
`.replaceAll("\n", "\r\n"),
  "chat.wag": "== start\nIda: Hi. [@hi]\nIda: Fine weather. [@weather]\n",
  "yard.wag": "== start\nBo: Geese about.\n* Run.\n\tBo: Too late.",
};

function randomFrom(seed) {
  let state = seed * 7919;
  return (below) => {
    state = (state * 48271) % 2147483647;
    return state % below;
  };
}

/** In the page: notes what fields take, and what the writer knowingly types over. */
function watchTyping() {
  const note = (name, text) =>
    sessionStorage.setItem(name, `${sessionStorage.getItem(name)} ${text}`);
  const noteAnswer = ({ target }) => {
    const reason = target.closest(".draft, .field")?.querySelector(".refusal")?.textContent;
    if (reason?.startsWith("Meanwhile")) note("given up", reason);
  };
  const noteSelected = ({ target: it }) => {
    // The editor itself selects Speaker, so that is no choice of the writer's.
    if (it.matches(".speaker")) return;
    note("given up", it.value?.slice(it.selectionStart, it.selectionEnd) ?? "");
  };
  const noteCancelled = ({ target }) => {
    for (const field of target.querySelectorAll("form input")) note("given up", field.value);
  };
  addEventListener("cancel", noteCancelled, true);
  addEventListener("input", (event) => note("taken", event.data), true);
  addEventListener("beforeinput", noteSelected, true);
  addEventListener("beforeinput", noteAnswer, true);
  addEventListener("keydown", (event) => event.key === "Enter" && noteAnswer(event), true);
}

class Writer {
  /** Every word that a field has taken. Each is unlike any other. */
  taken = [];
  log = [];
  /** Those that the server has not answered yet. */
  calls = new Set();

  constructor(editor, seed) {
    Object.assign(this, editor, { keyboard: editor.page.keyboard, below: randomFrom(seed) });
    this.page.on("request", (it) => /api\/(?!changes)/.test(it.url()) && this.calls.add(it));
    this.page.on("requestfinished", (it) => this.calls.delete(it));
    this.page.on("requestfailed", (it) => this.calls.delete(it));
    this.page.on("framenavigated", () => this.calls.clear());
  }

  pick = (list) => list[this.below(list.length)];
  noted = (name) => this.page.evaluate((name) => sessionStorage.getItem(name) ?? "", name);
  has = async (selector) => (await this.page.locator(selector).count()) > 0;

  files() {
    const names = readdirSync(this.folder).filter((name) => !name.startsWith("."));
    return Object.fromEntries(names.map((name) => [name, this.read(name)]));
  }

  /** The middle of one of the things in sight that match. */
  async spot(selector) {
    const spots = await this.page.locator(selector).evaluateAll((all) =>
      all.flatMap((it) => {
        const box = it.getBoundingClientRect();
        const [x, y] = [box.x + Math.min(box.width / 2, 40), box.y + box.height / 2];
        return it.contains(document.elementFromPoint(x, y)) ? [[x, y]] : [];
      }),
    );
    return spots[this.below(1000) % spots.length];
  }

  async click(selector, clickCount = 1) {
    const spot = await this.spot(selector);
    if (spot) await this.page.mouse.click(...spot, { clickCount });
    return Boolean(spot);
  }

  /** Types a new word wherever the caret is, and notes it if a field took it. */
  async say(shape) {
    const word = `w${this.log.length}n${this.taken.length}q`;
    await this.keyboard.insertText(shape.replace("_", word));
    if ((await this.noted("taken")).includes(word)) this.taken.push(word);
  }

  async leaveField() {
    const key = this.pick(["Enter", "Shift+Enter", "Control+Enter", "Control+g", "Tab", null]);
    if (key && (await this.has(":is(input, textarea):focus"))) await this.keyboard.press(key);
  }

  async command(...keys) {
    await this.click(".card .row .words");
    if (await this.has("#canvas:focus")) await this.keyboard.press(this.pick(keys));
  }

  /** Waits until nothing is on its way, and checks that each word is in a file or on screen. */
  async check() {
    await this.keyboard.press("Control+g");
    await eventually(async () => {
      assert.equal(this.calls.size, 0);
      const shown = await this.page
        .locator(".tray blockquote, .draft:has(.refusal), .field:has(.refusal)")
        .evaluateAll((all) =>
          all.flatMap((it) => [
            it.textContent,
            ...[...it.querySelectorAll("input, textarea")].map((field) => field.value),
          ]),
        );
      const kept = [...Object.values(this.files()), ...shown, await this.noted("given up")].join(
        "\n",
      );
      assert.deepEqual(
        this.taken.filter((word) => !kept.includes(word)),
        [],
        `lost after ${this.log.join(", ")}`,
      );
      assert.ok(!(await this.has(".draft:not(:has(.refusal))")), "a row is still open");
      assert.equal(this.calls.size, 0);
    });
  }
}

const LINES = ["Ida: _.", "_ is all.", "_", "Bo：_", "Ida: _ {nothing}.", " _ [", ":_"];

/** None of these may take a word away. */
const GESTURES = {
  async add(it) {
    await it.command("a", "a", "Shift+A", "c", "/");
    for (let rows = 1 + it.below(3); rows > 0; rows--) {
      await it.say(it.pick(LINES));
      if (rows > 1 && (await it.has(".draft :focus"))) await it.keyboard.press("Enter");
    }
    await it.leaveField();
  },
  async reword(it) {
    await it.click(".card .row .words", 2);
    await it.say(it.pick([" _", " _ {nothing}"]));
    await it.leaveField();
  },
  async field(it) {
    await it.click(".card .row .words");
    if (!(await it.click(".inspector .field :is(input, textarea)"))) return;
    await it.keyboard.press("Control+End");
    await it.say(it.pick([" _", ' "_" == ""']));
    await it.leaveField();
  },
  async text(it) {
    await it.page.getByRole("tab", { name: "Text" }).click();
    if (!(await it.click(".cm-line"))) return;
    await it.keyboard.press("Control+End");
    await it.keyboard.press("Enter");
    await it.say("// _");
  },
  async section(it) {
    await it.keyboard.press("Control+g");
    await it.keyboard.press("s");
    if (!(await it.has("dialog"))) return;
    await it.keyboard.type(`s${it.log.length}\n`);
    await it.say("Ida: _.");
    await it.page.locator("dialog:not(:has(.refusal))").waitFor({ state: "detached" });
  },
  async search(it) {
    await it.keyboard.press("Control+k");
    await it.page.getByRole("dialog").waitFor();
    await it.keyboard.insertText(it.pick(["Bo", "Ida", "Rat"]));
    await it.page.locator("dialog :is([role=option], p)").first().waitFor();
    if (it.below(3) === 0 || !(await it.click("dialog [role=option]"))) {
      await it.keyboard.press("Escape");
    }
    await it.page.getByRole("dialog").waitFor({ state: "detached" });
  },
  move: (it) => it.command("Alt+ArrowUp", "Alt+ArrowDown", "Shift+ArrowLeft", "Shift+ArrowRight"),
  look: (it) => it.command("p", "r", "t", "f", "Escape", "ArrowRight"),
  module: (it) => it.click('[aria-label="Modules"] [role=treeitem], .card .enter'),
  once: (it) => it.click(".once-mark input"),
  goBack: (it) => it.click(".tray .primary"),
  async dragCard(it) {
    const spot = await it.spot(".card header .name");
    if (!spot) return;
    await it.page.mouse.move(...spot);
    await it.page.mouse.down();
    await it.page.mouse.move(spot[0] + 30, spot[1] + 20, { steps: 3 });
    await it.page.mouse.up();
  },
  async reload(it) {
    await it.page.reload();
    await it.page.locator(".card").first().waitFor();
  },
  /** It may take words, but one undo must bring every byte back. */
  async deleteAndUndo(it) {
    await it.check();
    await it.click(".card .row .words");
    if (
      !(await it.has("#canvas:focus")) ||
      !(await it.has(".row[aria-selected=true]:not([data-standing=removed])"))
    )
      return;
    const before = it.files();
    const reply = it.page.waitForResponse("**/api/edit");
    await it.keyboard.press("Delete");
    if (!(await reply).ok()) return;
    await it.keyboard.press("Control+z");
    await eventually(() => assert.deepEqual(it.files(), before));
  },
};
const NAMES = [...Object.keys(GESTURES), "add", "add", "add", "reword", "reword", "field", "field"];

for (let seed = 1; seed <= SEEDS; seed++) {
  test(`no word is lost, and undoing all restores every byte (seed ${seed})`, async (t) => {
    const writer = new Writer(await openEditor(t, FILES), seed);
    const { page } = writer;
    await page.locator(".card").first().waitFor();
    await page.addInitScript(watchTyping);
    await page.evaluate(watchTyping);
    for (let move = 0; move < MOVES; move++) {
      writer.log.push(writer.pick(NAMES));
      await GESTURES[writer.log.at(-1)](writer);
      // Rows move as they are saved, so a double click may have opened a card's dialog.
      if (await writer.has("dialog")) await writer.page.keyboard.press("Escape");
    }
    await writer.check();
    const written = Object.values(writer.files()).join();
    const saved = writer.taken.filter((word) => written.includes(word)).length;
    t.diagnostic(`${writer.taken.length} words, of which ${saved} were saved`);
    assert.ok(saved >= 5, "too little was written to show anything");

    // From here on nothing is in a field, where Ctrl+Z would be the field's own.
    await page.reload();
    await page.locator(".card").first().waitFor();
    for (let isDone = true; isDone; ) {
      const reply = page.waitForResponse("**/api/undo");
      await page.keyboard.press("Control+z");
      isDone = (await reply).ok();
    }
    await page.getByText("There is nothing to undo.").waitFor();
    assert.deepEqual(writer.files(), FILES);
  });
}
