// Starts Chromium and `chinwag edit`.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { type Browser, chromium, type Page } from "playwright-core";

export interface Session {
  newPage: () => Promise<Page>;
  /** Resolves to the editor's address. */
  serve: (project: string) => Promise<string>;
}

/** Takes CHROMIUM and CHINWAG from the arguments, hands `measure` the rest, and prints its figures. */
export async function report(
  measure: (session: Session, rest: string[]) => Promise<unknown>,
): Promise<void> {
  const [executablePath = "", command = "", ...rest] = process.argv.slice(2);
  const browser: Browser = await chromium.launch({ executablePath });
  const servers: ChildProcess[] = [];
  const newPage = () => browser.newPage({ viewport: { width: 1500, height: 950 } });
  async function serve(project: string): Promise<string> {
    const server = spawn(command, ["edit", project, "--no-open"], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    servers.push(server);
    const [address] = String(await once(server.stdout, "data")).match(/http:\S+/) ?? [];
    if (!address) throw new Error("`chinwag edit` printed no address");
    return address;
  }
  try {
    console.log(JSON.stringify(await measure({ newPage, serve }, rest)));
  } finally {
    for (const server of servers) server.kill();
    await browser.close();
  }
}
