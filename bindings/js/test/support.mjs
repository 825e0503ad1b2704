import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, extname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const PACKAGE = fileURLToPath(new URL("..", import.meta.url));
export const ROOT = join(PACKAGE, "../..");
export const FERRY = join(ROOT, "examples/ferry");
export const CHINWAG = resolve(
  process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"),
  "debug/chinwag",
);

const SCRATCH = mkdtempSync(join(tmpdir(), "chinwag-"));
process.once("exit", () => rmSync(SCRATCH, { recursive: true }));

/** A folder outside the checkout, which lasts until the process ends. */
export class Folder {
  path = mkdtempSync(join(SCRATCH, "folder-"));

  constructor(files = {}) {
    for (const [name, text] of Object.entries(files)) this.write(name, text);
  }

  write(name, text) {
    mkdirSync(dirname(join(this.path, name)), { recursive: true });
    writeFileSync(join(this.path, name), text);
  }

  read(name) {
    return readFileSync(join(this.path, name));
  }

  run(program, ...args) {
    return execFileSync(program, args, { cwd: this.path, encoding: "utf8", stdio: "pipe" });
  }

  chinwag(...args) {
    return this.run(CHINWAG, ...args);
  }
}

/** The `.wagc` file of one script, as the module `main`. */
export function compile(script) {
  const folder = new Folder({ "main.wag": script });
  folder.chinwag("fmt");
  folder.chinwag("build", "-o", "main.wagc");
  return folder.read("main.wagc");
}

const pathOf = (program) =>
  execFileSync("sh", ["-c", `command -v ${program}`])
    .toString()
    .trim();

export async function launch(...args) {
  const { chromium } = await import("playwright-core");
  return chromium.launch({ executablePath: pathOf("chromium"), args });
}

/** Playwright drives only its own build of Firefox, so Puppeteer drives the system's. */
export async function launchFirefox() {
  const { launch } = await import("puppeteer-core");
  return launch({ browser: "firefox", executablePath: pathOf("firefox-esr") });
}

const TYPES = { ".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css" };

/** Serves a folder to this machine alone, with `index` as its front page. */
export async function serve(folder, index) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const body = pathname === "/" ? index : await readFile(join(folder, pathname)).catch(() => {});
    const type = TYPES[extname(pathname)] ?? "text/html; charset=utf-8";
    response.writeHead(body === undefined ? 404 : 200, { "content-type": type }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}/`, close: () => server.close() };
}

/** A `.wav` file of a tone that lasts some hundredths of a second. */
export function tone(hundredths) {
  const [rate, size] = [8000, hundredths * 80];
  const file = Buffer.alloc(44 + size);
  file.write("RIFF....WAVEfmt ....................data");
  const fields = { 4: 36 + size, 16: 16, 20: 0x10001, 24: rate, 28: rate, 32: 0x80001, 40: size };
  for (const [at, value] of Object.entries(fields)) file.writeUInt32LE(value, Number(at));
  for (let at = 0; at < size; at++) file[44 + at] = 128 + 60 * Math.sin(at / 3);
  return file;
}
