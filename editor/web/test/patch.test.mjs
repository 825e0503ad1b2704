import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { runnerImport } from "vite";
import { FERRY, serveProject } from "./support.mjs";

const EDITS = 150;

test("after any edit, a graph and its changes make the whole of the next", async (t) => {
  const source = fileURLToPath(new URL("../src/api/patch.ts", import.meta.url));
  const { completed } = (await runnerImport(source)).module;
  const { url, read } = await serveProject(t, FERRY);
  const token = new URLSearchParams(url.hash.slice(1)).get("token");
  async function call(name, body = {}) {
    const headers = { Authorization: `Bearer ${token}` };
    const options = { method: "POST", headers, body: JSON.stringify(body) };
    return (await fetch(new URL(`/api/${name}`, url), options)).json();
  }
  let seed = 1;
  const below = (count) => {
    seed = (seed * 48271) % 2147483647;
    return seed % count;
  };

  const { files } = await call("project");
  const originals = new Map(files.map((file) => [file, read(file)]));
  const known = [];
  for (const views = (await call("modules", { under: null })).map((it) => it.view); views[0]; ) {
    const reply = await call("graph", { view: views.pop() });
    known.push(reply);
    views.push(...reply.graph.nodes.filter((it) => it.kind === "use").map((it) => it.opens));
  }
  let patches = 0;
  for (let edit = 0; edit < EDITS; edit++) {
    const index = below(known.length);
    const { view, crumbs } = known[index].graph;
    const old = await call("graph", { view });
    const file = `${crumbs[below(crumbs.length)].module}.wag`;
    const rows = originals.get(file).split("\n");
    const at = below(rows.length);
    const added = [[], [""], [rows[below(rows.length)]], [`${rows[at]} x`]][below(4)];
    rows.splice(at, below(2), ...added);
    for (const text of [rows.join("\n"), originals.get(file)]) {
      await call("write-file", { file, base: read(file), text });
      const sent = await call("graph", { view, since: old.tag });
      if (sent.patch) patches++;
      assert.deepEqual(completed(sent, old.graph), await call("graph", { view }));
    }
  }
  assert.ok(patches > EDITS, `only ${patches} replies were of changes`);
});
