// The play-through and the folders that the command line names.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const [play, built, saveTo, loadFrom] = process.argv.slice(2);

export const script = readFileSync(play, "utf8");
export const files = {
  built: (name) => new Uint8Array(readFileSync(join(built, name))),
  load: (name) => new Uint8Array(readFileSync(join(loadFrom, name))),
  save: (name, bytes) => writeFileSync(join(saveTo, name), bytes),
};
