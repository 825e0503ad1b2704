import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const FERRY = join(ROOT, "examples/ferry");
/** The command under test. CHINWAG names another than the debug build. */
export const CHINWAG =
  process.env.CHINWAG ??
  resolve(process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"), "debug/chinwag");
const PATIENCE = 60_000;

let launched;
after(async () => (await launched)?.close());

export const pathOf = (program) =>
  execFileSync("sh", ["-c", `command -v ${program}`])
    .toString()
    .trim();

function browser() {
  launched ??= chromium.launch({ executablePath: pathOf("chromium") });
  return launched;
}

/** Runs `check` until it stops throwing. */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE; ; await sleep(40)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/**
 * Runs `chinwag edit` on a new project, until the test `t` ends. `files` maps names to texts, or is
 * a folder to copy. After `stop`, `start` runs it again and gives the new address.
 */
export async function serveProject(t, files, options = []) {
  const folder = mkdtempSync(join(tmpdir(), "chinwag-"));
  const read = (name) => readFileSync(join(folder, name), "utf8");
  const write = (name, text) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  };
  if (typeof files === "string") cpSync(files, folder, { recursive: true });
  else for (const [name, text] of Object.entries(files)) write(name, text);

  let stop;
  const start = () => {
    const server = spawn(CHINWAG, ["edit", folder, "--no-open", ...options], {
      stdio: ["ignore", "pipe", "inherit"],
      // No test may depend on the dictionaries that are installed.
      env: { ...process.env, CHINWAG_DICTIONARIES: join(folder, "installed") },
    });
    const exited = once(server, "exit");
    stop = () => server.kill() && exited;
    return printedUrl(server);
  };
  t.after(async () => {
    await stop();
    rmSync(folder, { recursive: true });
  });
  return { url: await start(), folder, read, write, start, stop: () => stop() };
}

/**
 * Serves a project and opens it. The test fails if the page throws, breaks its content security
 * policy, or asks any other origin for anything.
 */
export async function openEditor(t, files = {}, pageOptions = {}, options = []) {
  const project = await serveProject(t, files, options);
  const { url } = project;
  const viewport = { width: 1500, height: 950 };
  const context = await (await browser()).newContext({ viewport, ...pageOptions });
  const page = await context.newPage();
  const faults = [];
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });

  page.setDefaultTimeout(PATIENCE);
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => {
    if (message.text().includes("Content Security Policy")) faults.push(message.text());
  });
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== url.origin) faults.push(`asked for ${request.url()}`);
  });
  await page.goto(url.href);
  return { page, ...project };
}

async function printedUrl(server) {
  for await (const row of createInterface(server.stdout)) {
    const [url] = row.match(/http:\/\/\S+/) ?? [];
    if (url) return new URL(url);
  }
  throw new Error("`chinwag edit` ended without printing its address");
}
