import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { init, Language, Session, Story } from "chinwag";
import { enter } from "../dist/wasm.js";
import { compile, Folder } from "./support.mjs";

const file = compile(`enum Mood: calm, angry
global big = 0
global name = "you"
global clues: tags = "Rope"
query hour() -> int
query mood() -> Mood = Mood.calm
command toString()
command haggle(price: int) -> int
== start
Ida: It is {hour()}, <b>{name}</b>. [#constructor: 1]
* Haggle.
    set big = do haggle(5)
    do toString()
* Brood.
    : {mood()}
== spin
do toString()
-> spin
`);
const refused = (message) => ({ name: "ChinwagError", kind: "refused", message });

assert.throws(() => Story.load(file), refused(/await init/));
await assert.rejects(init(new Uint8Array(8)), WebAssembly.CompileError);
await Promise.all([init(), init()]);
const story = Story.load(file);
const queries = { hour: () => 9 };
const memorySize = () => enter().abi.memory.buffer.byteLength;

function atMenu(options) {
  const session = new Session(story, { queries, ...options });
  const talk = session.start();
  return { session, talk, line: talk.next(), menu: talk.next() };
}

test("what is disposed refuses, and what was made from it lives on", () => {
  const own = Story.load(file);
  const session = new Session(own, { queries });
  own.dispose();
  own[Symbol.dispose]();
  assert.throws(() => own.modules, refused("this story has been disposed"));
  assert.throws(() => session.reload(own), refused("this story has been disposed"));
  const talk = session.start();
  assert.equal(talk.next().text, "It is 9, you.");
  session.dispose();
  assert.throws(() => talk.next(), refused("this session has been disposed"));
});

test("an argument of the wrong type is a TypeError, and changes nothing", () => {
  const { session, talk } = atMenu();
  const before = session.save();
  const mistakes = [
    ...[-1, 0.5, 2 ** 32, "0", undefined, Number.NaN].map((index) => () => talk.choose(index)),
    ...[null, undefined, {}, [[]]].map((value) => () => session.set("big", value)),
    ...["big\0gest", 5, undefined].map((name) => () => session.get(name)),
    () => Story.load("ferry.wagc"),
    () => Story.link(file),
    () => Story.link([]),
    () => new Session(file),
    () => session.reload(session),
    () => session.rollBack(story),
    () => session.setLanguage("de", [story]),
  ];
  for (const mistake of mistakes) assert.throws(mistake, TypeError, String(mistake));
  assert.deepEqual(session.save(), before);
});

test("whole numbers and texts come back exactly, or are refused", () => {
  const session = new Session(story);
  for (const value of [2 ** 53 - 1, 1 - 2 ** 53, 2n ** 53n, 2n ** 63n - 1n, -(2n ** 63n)]) {
    session.set("big", value);
    assert.equal(session.get("big"), value);
  }
  for (const value of [2n ** 63n, 2 ** 53, 0.5, Number.NaN]) {
    assert.throws(() => session.set("big", value), refused(/(whole|finite) number/));
  }
  for (const text of ["", "\ufeffa\0b", "🍺"]) {
    session.set("name", text);
    assert.equal(session.get("name"), text);
  }
  session.setTag("clues", "Knife");
  assert.deepEqual(session.tags("clues"), ["knife", "rope"]);
});

test("a query whose handler fails waits for an answer", () => {
  const trap = new WebAssembly.RuntimeError("the game's own");
  const fail = () => {
    throw trap;
  };
  const cases = [
    [fail, trap],
    [async () => 9, TypeError],
  ];
  for (const [hour, error] of cases) {
    const talk = new Session(story, { queries: { hour } }).start();
    assert.throws(() => talk.next(), error);
    assert.equal(talk.waiting.name, "hour");
    talk.answer(3);
    assert.equal(talk.next().text, "It is 3, you.");
  }
});

test("a query's handler may play another session, but not its own", () => {
  const hour = () => {
    for (const use of [() => talk.next(), () => session.get("big"), () => session.dispose()]) {
      assert.throws(use, refused(/while it is asking a query/));
    }
    return atMenu().line.text.length;
  };
  const session = new Session(story, { queries: { hour } });
  const talk = session.start("", { name: "outer" });
  assert.equal(talk.next().text, "It is 13, you.");
});

test("commands go to their own handlers, and a loop of them ends", () => {
  const { session, talk } = atMenu({
    commands: { haggle: (price) => price + session.get("big") + 1 },
  });
  talk.choose(0);
  assert.equal(talk.next().name, "toString");
  assert.equal(session.get("big"), 6);
  const spinning = new Session(story, { commands: { toString() {} } }).start("main.spin");
  assert.throws(() => spinning.next(), refused(/100000 commands/));
});

test("a command's handler may load a save, roll back or stop the talk", () => {
  const earlier = new Session(story, { queries });
  const line = earlier.start().next();
  for (const goBack of [(it) => it.load(earlier.save()), (it) => it.rollBack(earlier)]) {
    const session = new Session(story, { commands: { toString: () => goBack(session) } });
    assert.deepEqual(session.start("main.spin").next(), line);
  }
  const { talk } = atMenu({ commands: { haggle: () => talk.stop() } });
  talk.choose(0);
  assert.equal(talk.next().type, "end");
});

test("an event stays as it was", () => {
  const { session, talk, line, menu } = atMenu();
  const before = JSON.stringify([line, menu]);
  talk.choose(1);
  const { variants, standIn } = talk.next();
  assert.deepEqual([variants, standIn], [["calm", "angry"], "calm"]);
  session.dispose();
  atMenu();
  assert.equal(JSON.stringify([line, menu]), before);
  assert.deepEqual([line.data.constructor, menu.data.constructor], [1, undefined]);
});

test("loose modules link, and a mod that does not fit is reported", () => {
  const folder = new Folder({ "g/a.wag": ": A.\ncall b\n", "g/b.wag": ": B.\n" });
  folder.write("m/m.wag", "call b\n");
  folder.chinwag("fmt", "g");
  folder.chinwag("fmt", "m", "--game", "g");
  folder.chinwag("build", "g", "--modules", "-o", "out");
  folder.chinwag("build", "m", "--game", "g", "-o", "m.wagc");
  const loose = Story.link([folder.read("out/a.wagc"), folder.read("out/b.wagc")]);
  const talk = new Session(loose.inLanguage("de", [])).start("a");
  assert.deepEqual([talk.next().text, talk.next().text], ["A.", "B."]);
  assert.throws(() => Story.link([folder.read("out/a.wagc")]), { kind: "link" });
  const [issue] = Story.link([file], [{ name: "m", files: [folder.read("m.wagc")] }]).issues;
  assert.deepEqual([issue.module, issue.isError], ["m:m", true]);
});

test("every cut of a file or save is refused as damaged", () => {
  const { session } = atMenu();
  const save = session.save();
  const readers = [
    [file, Story.load],
    [file, Language.load],
    [save, (cut) => session.load(cut)],
  ];
  for (const [bytes, read] of readers) {
    for (let length = 0; length < bytes.length; length++) {
      assert.throws(() => read(bytes.subarray(0, length)), { kind: "damaged" });
    }
  }
});

test("memory is given back, by dispose and by the collector", async () => {
  const round = async (finish) => {
    for (let count = 0; count < 50; count++) {
      const { session } = atMenu();
      session.set("name", "x".repeat(50_000));
      session.load(session.save());
      assert.throws(() => session.set("big", "x".repeat(50_000)));
      finish(session);
    }
    globalThis.gc();
    await setImmediate();
    await setImmediate();
  };
  for (const finish of [(session) => session.dispose(), () => {}]) {
    await round(finish);
    const before = memorySize();
    for (let count = 0; count < 10; count++) await round(finish);
    assert.ok(memorySize() - before < 10 * 50 * 50_000 * 0.25, `${before} to ${memorySize()}`);
  }
});

test("memory may grow in the middle of a call", () => {
  const hour = () => {
    enter().abi.memory.grow(1);
    return 9;
  };
  const session = new Session(story, { queries: { hour } });
  const name = "é".repeat(memorySize() / 2);
  session.set("name", name);
  const { text, markup } = session.start().next();
  assert.ok(text.slice(markup[0].start, markup[0].end) === name);
});

// It must be last, since nothing works after it.
test("running out of memory is an error, then and afterwards", () => {
  const session = new Session(story);
  const crashed = { name: "ChinwagError", kind: "crashed" };
  enter().abi.memory.grow(32_767 - memorySize() / 65_536);
  assert.throws(() => session.load(new Uint8Array(2 ** 30)), crashed);
  assert.throws(() => session.get("big"), crashed);
  session.dispose();
});
