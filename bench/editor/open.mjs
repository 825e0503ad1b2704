// Times `chinwag edit PROJECT` from its start to a node on screen: open.mjs CHROMIUM CHINWAG PROJECT

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";

const [executablePath, command, project] = process.argv.slice(2);
const fromPage = createRequire(new URL("../../editor/web/", import.meta.url));
const browser = await fromPage("playwright-core").chromium.launch({ executablePath });
const page = await browser.newPage({ viewport: { width: 1500, height: 950 } });
// Lets the browser finish starting, which is not the editor's work.
await page.waitForTimeout(1000);

const start = performance.now();
const server = spawn(command, ["edit", project, "--no-open"], {
  stdio: ["ignore", "pipe", "inherit"],
});
try {
  const [printed] = await once(server.stdout, "data");
  await page.goto(String(printed).match(/http:\S+/)[0], { waitUntil: "commit" });
  await page.waitForFunction(() =>
    document.querySelector(".react-flow__node")?.checkVisibility({ visibilityProperty: true }),
  );
  console.log(JSON.stringify({ time: (performance.now() - start) / 1000 }));
} finally {
  server.kill();
  await browser.close();
}
