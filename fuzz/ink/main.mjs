// `node main.mjs BINARY FIRST_SEED COUNT`: each seed's story must play in Chinwag as it does in inkjs.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { playInChinwag } from "./chinwag.mjs";
import { reseed } from "./dice.mjs";
import { MAIN, someFeatures, story } from "./generator/story.mjs";
import { playInInkjs } from "./inkjs.mjs";

const PLAYS = 4;
const MOST_TRIES = 3000;
const [FEWEST_ROWS, MOST_ROWS] = [15, 60];

/** The seed's first story that is short enough to read, gets somewhere, and is sound to ink. */
function caseOf(seed) {
  reseed(seed);
  const features = someFeatures();
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const files = story(features);
    const size = Object.values(files).join("").split("\n").length;
    const plays = size >= FEWEST_ROWS && size <= MOST_ROWS && playInInkjs(files, MAIN, PLAYS);
    const getsSomewhere = (play) => play.picks.length > 1 && play.rows.at(-1) === "end";
    if (plays && plays.filter(getsSomewhere).length >= PLAYS / 2) return { files, plays };
  }
  throw new Error(`seed ${seed} gives no story that inkjs can play`);
}

async function ourPlays(binary, { files, plays }) {
  const folder = mkdtempSync(join(tmpdir(), "chinwag-ink-"));
  try {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
    return await playInChinwag(
      binary,
      join(folder, MAIN),
      plays.map((play) => play.picks),
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The story and its play up to the first row that differs, or null. */
function difference({ files, plays }, ours) {
  for (const [index, { rows }] of plays.entries()) {
    const at = [...rows, undefined].findIndex((row, at) => row !== ours[index][at]);
    if (at < 0) continue;
    const scripts = Object.entries(files).map(([name, text]) => `// ${name}\n${text}`);
    const verdict = [`inkjs:   ${rows[at]}`, `Chinwag: ${ours[index][at]}`];
    return [...scripts, ...rows.slice(0, at), ...verdict].join("\n");
  }
  return null;
}

const [binary, ...range] = process.argv.slice(2);
const [first, count] = range.map(Number);
if (!(Number.isInteger(first) && count > 0)) {
  console.error("usage: node main.mjs BINARY FIRST_SEED COUNT");
  process.exit(2);
}

let [failures, rowCount] = [0, 0];
for (let seed = first; seed < first + count; seed++) {
  const made = caseOf(seed);
  const found = difference(made, await ourPlays(binary, made));
  rowCount += made.plays.flatMap((play) => play.rows).length;
  if (found) {
    console.error(`Seed ${seed} differs.\n${found}\n`);
    failures++;
  }
}
console.log(
  `${failures} of ${count} stories differ from inkjs, in plays of ${rowCount} rows in all.`,
);
process.exitCode = failures ? 1 : 0;
