import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const read = (path, encoding) => readFileSync(new URL(path, import.meta.url), encoding);

await oniguruma.loadWASM(read("../node_modules/vscode-oniguruma/release/onig.wasm"));
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => JSON.parse(read("../syntaxes/chinwag.tmLanguage.json", "utf8")),
}).loadGrammar("source.chinwag");

/** The innermost scope at the first `piece` of a row. */
function scopeAt(row, piece) {
  const { tokens } = grammar.tokenizeLine(row, textmate.INITIAL);
  return tokens.find((token) => token.endIndex > row.indexOf(piece)).scopes.at(-1);
}

for (const [row, scopes] of [
  ["/// Softly.", { Softly: "comment.line.doc" }],
  ["== hub(n: int) [once]", { hub: "entity.name.function", int: "support.type", once: "keyword" }],
  ['var s = "a // b" // why', { var: "storage", "// b": "string", why: "comment" }],
  ["Old Man: if 3 // so", { Man: "entity.name.type", if: "source", 3: "source", "//": "invalid" }],
  ["Ida: a \\// b https://c", { "// b": "constant.character.escape", "//c": "source" }],
  [
    "語り手: <b>{gold}</b> [@x]",
    { 語: "entity.name.type", "<b>": "entity.name.tag", "@": "comment" },
  ],
  ['"a: b": \\{x} [#k: 1]', { b: "entity.name.type", x: "source", k: "entity.other" }],
  [": {n, plural, one {# if}}", { plural: "keyword", "#": "constant", if: "meta.case" }],
  ["  * [Lie] Go -> a.b [if n]", { Lie: "source", "a.b": "entity.name.function", if: "keyword" }],
  ["use topics/shop(n = 2) as s", { topics: "entity.name.namespace", 2: "constant.numeric" }],
  ["    reword shop@hi: Not so.", { "@hi": "entity.name.function", Not: "source" }],
  ["    guard @hi [if not x]", { guard: "keyword", not: "keyword" }],
  [
    "temp roll = call check(2)",
    { temp: "storage", call: "keyword", check: "entity.name.function" },
  ],
  [
    "temp xs: list of text = list()",
    { temp: "storage", "list of": "support.type", "list(": "support.function" },
  ],
  ["temp worker: I am 5 = old.", { temp: "entity.name.type", 5: "source" }],
  ["set n = call + 1", { call: "variable" }],
  ["global let odds(n: int) -> int = n", { let: "storage", odds: "support.function" }],
  ["global phrase coins(n: int): if {n}", { phrase: "storage", int: "support.type", if: "source" }],
  [": {bag, list, and} {max(a, list)}", { list: "keyword", and: "keyword", "list)": "variable" }],
  [
    "* Buy [for ware in stock()] [once]",
    { for: "keyword", ware: "variable", " in ": "meta.attribute" },
  ],
  ["* Die [for the king]", { for: "source", king: "source" }],
  [": Alms [for all in need] are here.", { for: "source" }],
  [
    ": Hi [#price: {cost(2)} gold]",
    { price: "entity.other", cost: "support.function", gold: "entity.other" },
  ],
  [': Hi [#a: "{x}"] [#b: {y: 1}]', { x: "entity.other", y: "entity.other" }],
  [
    "    reword @buy(ware: text): if {ware}",
    { reword: "keyword", text: "support.type", if: "source" },
  ],
  ["    guard @buy(ware: text) [if true]", { guard: "keyword", text: "support.type" }],
  ["Oda (low: (so) low): if", { Oda: "entity.name.type", so: "entity.other", if: "source" }],
  ["  + said: if [if x]", { "+": "entity.name.type", said: "source", x: "variable" }],
  ["    reword @a+ so: if", { reword: "keyword", so: "source" }],
  [
    ": {cycle {not} {{n}}} {random(1, 2)}",
    { cycle: "keyword", not: "meta.case", "n}": "variable", random: "support.function" },
  ],
  [
    ": {if wet {so} else {if}}",
    { if: "keyword", wet: "variable", so: "meta.case", else: "keyword" },
  ],
  [": {n, number} {max(a, number)}", { number: "keyword", "number)": "variable" }],
  ["pool barks // why", { pool: "storage", barks: "entity.name.namespace", why: "comment" }],
  ["pool boy: Hi", { pool: "entity.name.type" }],
  [
    "pick specific from barks",
    { specific: "keyword", from: "keyword", barks: "entity.name.namespace" },
  ],
  ["offer from barks", { from: "keyword", barks: "entity.name.namespace" }],
  ["offer from", { from: "entity.name.function" }],
  [
    "== a [in barks] [cooldown 3] [weight 2]",
    { "in ": "keyword", barks: "entity.name.namespace", cooldown: "keyword", weight: "keyword" },
  ],
  [": A [weight 2] sack [in town]", { weight: "source", town: "source" }],
  [": He nods. [runs on tight] [if wet]", { "runs on tight": "keyword", nods: "source" }],
  [": She [runs on] ahead.", { "runs on": "source" }],
  ["guard: Halt.", { guard: "entity.name.type" }],
]) {
  test(row, () => {
    for (const [piece, scope] of Object.entries(scopes)) {
      assert.ok(scopeAt(row, piece).startsWith(scope), `${piece} is ${scopeAt(row, piece)}`);
    }
  });
}

test("no row, however it is cut short, colours the next", () => {
  const folder = "../../../examples/";
  const files = readdirSync(new URL(folder, import.meta.url), { recursive: true });
  const scripts = files.filter((file) => file.endsWith(".wag"));
  const rows = scripts.flatMap((file) => read(folder + file, "utf8").split("\n"));
  assert.ok(rows.length > 50);
  for (const row of rows) {
    for (let end = row.length; end > 0; end -= 3) {
      const { ruleStack } = grammar.tokenizeLine(row.slice(0, end), textmate.INITIAL);
      assert.equal(ruleStack.depth, 1, row.slice(0, end));
    }
  }
});
