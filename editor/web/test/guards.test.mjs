import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { openEditor } from "./support.mjs";

const FILES = { "inn.wag": "Ida: A secret.\n" };

async function strangerTo(t, page) {
  const stranger = await page.context().browser().newPage();
  t.after(() => stranger.close());
  return stranger;
}

test("the token leaves the address, and a reload still gets in", async (t) => {
  const { page } = await openEditor(t, FILES);
  await page.locator("main").getByText("A secret.").waitFor();
  assert.doesNotMatch(page.url(), /token/);
  await page.reload();
  await page.locator("main").getByText("A secret.").waitFor();
});

test("a tab with no token sees nothing, and is told what to do", async (t) => {
  const { page, url } = await openEditor(t, FILES);
  const stranger = await strangerTo(t, page);
  await stranger.goto(url.origin);
  await stranger.getByText("with its token").first().waitFor();
  assert.doesNotMatch(await stranger.content(), /A secret/);
  await stranger.goto(url.href);
  await stranger.locator("main").getByText("A secret.").waitFor();
});

test("a page of another origin can neither call nor frame the editor", async (t) => {
  const { page, url, read } = await openEditor(t, FILES);
  const site = createServer((_, response) => {
    response.setHeader("content-type", "text/html").end(`<iframe src="${url.href}"></iframe>`);
  });
  await once(site.listen(0, "127.0.0.1"), "listening");
  t.after(() => site.close().closeAllConnections());
  const stranger = await strangerTo(t, page);
  await stranger.goto(`http://127.0.0.1:${site.address().port}`);
  assert.equal(await stranger.frameLocator("iframe").locator("#root").count(), 0);

  const outcome = await stranger.evaluate(
    async ([address, token]) => {
      const body = JSON.stringify({ file: "inn.wag", base: "Ida: A secret.\n", text: "Gone." });
      const headers = { authorization: `Bearer ${token}` };
      await fetch(address, { method: "POST", mode: "no-cors", body }).catch(() => {});
      return fetch(address, { method: "POST", headers, body }).then(
        () => "answered",
        () => "blocked",
      );
    },
    [`${url.origin}/api/write-file`, url.hash.replace("#token=", "")],
  );
  assert.equal(outcome, "blocked");
  assert.equal(read("inn.wag"), FILES["inn.wag"]);
});
