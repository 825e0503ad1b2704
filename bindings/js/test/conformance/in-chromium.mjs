import { launch, PACKAGE, serve } from "../support.mjs";
import { files, script } from "./files.mjs";

const imports = JSON.stringify({ imports: { chinwag: "/dist/index.js" } });
const site = await serve(PACKAGE, `<script type="importmap">${imports}</script>`);
const browser = await launch();
try {
  const page = await browser.newPage();
  await page.exposeFunction("withFile", (job, name, bytes) => files[job](name, bytes));
  await page.goto(site.url);
  const transcript = await page.evaluate(async (script) => {
    await (await import("chinwag")).init();
    const { play } = await import("/test/conformance/host.mjs");
    const by = (job) => (name, bytes) => globalThis.withFile(job, name, bytes);
    return play(script, { built: by("built"), load: by("load"), save: by("save") });
  }, script);
  process.stdout.write(transcript);
} finally {
  await browser.close();
  site.close();
}
