import assert from "node:assert/strict";
import { test } from "node:test";
import { init, Session, Story } from "chinwag";
import { compile } from "./support.mjs";

await init();

test("names and tags are equal in either Unicode form", () => {
  const session = new Session(Story.load(compile('global cl\u00e9s: tags = ""\n: Hi.\n')));
  session.set("cle\u0301s", "\u304b\u3099, E\u0301");
  assert.equal(session.get("cl\u00e9s"), "\u00e9, \u304c");
});
