// The packed package, installed in an empty project, runs the code of the guide.

import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Folder, launch, PACKAGE, ROOT, serve, tone } from "./support.mjs";

/** A little over its present size. Lower it as the package shrinks. */
const MOST_BYTES = 522_000;

const guide = readFileSync(join(ROOT, "docs/javascript.md"), "utf8");
const blocks = (language) =>
  Array.from(guide.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms")), (it) => it[1]);

const project = new Folder({ "package.json": '{ "type": "module" }' });
const [packed] = JSON.parse(project.run("npm", "pack", "--json", "--ignore-scripts", PACKAGE));
project.run("npm", "install", "--offline", "--no-audit", `./${packed.filename}`);
cpSync(join(ROOT, "examples"), join(project.path, "examples"), { recursive: true });
project.write("stall/stall.wag", blocks("wag").join(""));
for (const row of blocks("sh").join("").trim().split("\n")) {
  project.chinwag(...row.split(" ").slice(1));
}
const tool = (name, ...args) => project.run(join(PACKAGE, "node_modules/.bin", name), ...args);

test("the tarball has not grown", () => {
  assert.ok(packed.size <= MOST_BYTES, `${packed.size} bytes`);
});

test("the guide's code prints what its comments say", () => {
  const code = blocks("js").join("");
  project.write("guide.js", code);
  const expected = Array.from(code.matchAll(/^\/\/ (.*\n)/gm), (it) => it[1]).join("");
  assert.equal(project.run("node", "guide.js"), expected);
});

test("the types tell events and values apart", () => {
  project.write(
    "typed.ts",
    `import type { Handlers, Talk } from "chinwag";
    export type { Player } from "chinwag/player";
    export function count(talk: Talk): number {
      const event = talk.next();
      // @ts-expect-error Only a menu has choices.
      event.choices;
      return event.type === "menu" ? event.choices.length : 0;
    }
    export const handlers: Handlers = {
      queries: { stock: (wares: string[]) => wares.map((ware) => ware.length) },
    };
    export function answer(talk: Talk): void {
      talk.answer(["rope", 2] as const);
      // @ts-expect-error Lists do not nest.
      talk.answer([["rope"]]);
    }`,
  );
  assert.equal(tool("tsc", "--strict", "--noEmit", "--module", "nodenext", "typed.ts"), "");
});

test("the guide's player works in a browser, as it is and bundled", async (t) => {
  const [plain] = blocks("html");
  const code = /<script.*?>(.*)<\/script>/s.exec(plain)[1];
  const named = code.replace(/\.\/node_modules\/chinwag\/dist(.*)\/index\.js/g, "chinwag$1");
  project.write("app.js", `import "chinwag/player.css";${named}`);
  tool("esbuild", "app.js", "--bundle", "--format=esm", "--outdir=node_modules/chinwag/dist");
  const bundled = '<script type="module" src="node_modules/chinwag/dist/app.js"></script>';

  const browser = await launch();
  t.after(() => browser.close());
  for (const index of [plain, bundled]) {
    const site = await serve(project.path, index);
    t.after(site.close);
    const page = await browser.newPage();
    await page.goto(site.url);
    await page.getByRole("button", { name: "Go down to the ferry." }).click();
    assert.match(await page.getByRole("log").textContent(), /No ferry\./);
  }
});

test("of two players on a page, a key picks only in the one that has the focus", async (t) => {
  const index = blocks("html")[0].replace(/new Player.*/, "$&$&");
  const site = await serve(project.path, index);
  t.after(site.close);
  const browser = await launch();
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(site.url);
  const logs = page.getByRole("log");
  const haveMoved = async () => (await logs.allTextContents()).map((it) => /No ferry\./.test(it));
  await logs.nth(1).waitFor();
  await page.keyboard.press("1");
  assert.deepEqual(await haveMoved(), [false, false]);
  await logs.nth(1).click();
  await page.keyboard.press("1");
  assert.deepEqual(await haveMoved(), [false, true]);
});

test("the guide's player fetches and plays a line's recording", async (t) => {
  const option = /`` (recording: .*?) ``/.exec(guide)[1];
  const index = blocks("html")[0].replace("title:", () => `${option}, title:`);
  const site = await serve(project.path, index);
  t.after(site.close);
  const browser = await launch();
  t.after(() => browser.close());
  const page = await browser.newPage();
  const asked = page.waitForRequest(/\/audio\/en\/\w+\/\w+.*\.mp3$/);
  await page.route("**/audio/**", (route) => route.fulfill({ body: tone(1) }));
  await page.goto(site.url);
  await page.getByRole("button", { name: "Go down to the ferry." }).click();
  await asked;
  await page.locator("p [aria-pressed=true]").waitFor({ state: "detached" });
  assert.equal(await page.getByRole("status").textContent(), "");
});
