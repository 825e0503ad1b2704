// Prints src/layout.ts: the constants of chinwag.h, and where its structs' fields lie on wasm32.

import { readFileSync } from "node:fs";

const header = readFileSync(new URL("../c/include/chinwag.h", import.meta.url), "utf8");
const code = header.replace(/\/\/.*/g, "");

/** @type {Record<string, [size: number, alignment: number]>} */
const shapes = { pointer: [4, 4], size_t: [4, 4], bool: [1, 1], int64_t: [8, 8], double: [8, 8] };
for (const [, name] of code.matchAll(/typedef (?:enum|uint32_t) (\w+)/g)) shapes[name] = [4, 4];

/** @type {(offset: number, alignment: number) => number} */
const aligned = (offset, alignment) => Math.ceil(offset / alignment) * alignment;

console.log("// Generated from chinwag.h by `node layout.mjs >src/layout.ts`: do not edit.\n");
for (const [, name, value] of code.matchAll(/CHINWAG_(\w+) (?:= )?(\d+)/g)) {
  console.log(`export const ${name} = ${value};`);
}
for (const [, name, body] of code.matchAll(/typedef struct Chinwag(\w+) \{([^}]*)\}/g)) {
  let [end, strictest, fields] = [0, 1, ""];
  for (const [, type, star, field] of body.matchAll(/(\w+)(\* | \*| )(\w+);/g)) {
    const shape = shapes[star === " " ? type : "pointer"];
    if (!shape) throw new Error(`the size of ${type}, in Chinwag${name}, is not known`);
    const offset = aligned(end, shape[1]);
    [end, strictest] = [offset + shape[0], Math.max(strictest, shape[1])];
    fields += `${field}: ${offset}, `;
  }
  const size = aligned(end, strictest);
  shapes[`Chinwag${name}`] = [size, strictest];
  console.log(`export const ${name} = { ${fields}size: ${size} };`);
}
