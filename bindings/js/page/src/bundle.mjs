// Writes page.html, with its script and style inside. The command fills in `{{contents}}`,
// and holds a project's settings to words.json.

import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

function bundle(entry) {
  const settings = {
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    write: false,
    charset: "utf8",
  };
  // With no settings of its own, esbuild would look for some in the folders above.
  return buildSync({ ...settings, entryPoints: [entry], tsconfigRaw: {} }).outputFiles[0].text;
}

const hash = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
const script = bundle("src/main.ts");
const style = bundle("src/page.css");
const policy = [
  "default-src 'none'",
  `script-src ${hash(script)} 'wasm-unsafe-eval'`,
  `style-src ${hash(style)}`,
  "media-src data:",
  "base-uri 'none'",
  "form-action 'none'",
  "require-trusted-types-for 'script'",
];

writeFileSync(
  "page.html",
  `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Chinwag</title>
<style>${style}</style>
<main><noscript>This story needs JavaScript.</noscript></main>
<script type="application/json" id="contents">{{contents}}</script>
<script type="module">${script}</script>
</html>
`,
);

const words = encodeURIComponent(bundle("../src/player/words.ts"));
const { WORDS } = await import(`data:text/javascript,${words}`);
writeFileSync("words.json", JSON.stringify([Object.keys(WORDS.en), Object.keys(WORDS)]));
