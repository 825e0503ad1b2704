// What the play-throughs leave out of sets and lists.

import assert from "node:assert/strict";
import { test } from "node:test";
import { init, Session, Story } from "chinwag";
import { enter } from "../dist/wasm.js";
import { compile } from "./support.mjs";

await init();
const story = Story.load(
  compile(`enum Tool: saw, awl
global notes: list of text = list("one")
global sums: list of int = list()
query tools() -> set of Tool = set(awl)
query stock() -> list of text
query price(ware: text) -> int
== start
: {tools()}
== shop
* {ware} [for ware in stock()] [#price: {price(ware)}]
`),
);

test("a wrong item is named, and nothing changes", () => {
  const session = new Session(story);
  for (const wrong of [null, undefined, ["a"], {}]) {
    assert.throws(() => session.set("notes", ["a", wrong]), /^TypeError: the item at index 1/);
  }
  assert.throws(() => session.set("notes", new Array(2)), /^TypeError: the item at index 0/);
  assert.throws(() => session.set("notes", new Set(["a"])), /^TypeError: .* or an array/);
  assert.throws(() => session.set("sums", [2n ** 63n]), /too large/);
  assert.throws(
    () => session.set("sums", new Array(100_001).fill(1)),
    /not a list of 100001 items$/,
  );
  assert.deepEqual(session.get("notes"), ["one"]);
});

test("a set's query has variants and a stand-in", () => {
  const { returns, variants, standIn } = new Session(story).start().next();
  assert.deepEqual([returns, variants, standIn], ["set of Tool", ["saw", "awl"], ["awl"]]);
});

test("a long list crosses while the memory grows", () => {
  const wares = Array.from({ length: 20_000 }, (_, index) => `wäre ${index}`);
  const queries = { stock: () => wares, price: (ware) => Number(ware.slice(5)) };
  const { choices } = new Session(story, { queries }).start("main.shop").next();
  assert.deepEqual(
    choices.map(({ text, item, data }) => [text, item, data.price]),
    wares.map((ware, index) => [ware, ware, index]),
  );
});

test("reading a list over and over takes no more memory", () => {
  const session = new Session(story);
  session.set("sums", new Array(10_000).fill(1));
  session.get("sums");
  const before = enter().abi.memory.buffer.byteLength;
  for (let count = 0; count < 300; count++) session.get("sums");
  assert.ok(enter().abi.memory.buffer.byteLength - before < 4 << 20);
});
