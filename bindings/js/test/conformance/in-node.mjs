import { init } from "chinwag";
import { files, script } from "./files.mjs";
import { play } from "./host.mjs";

await init();
process.stdout.write(await play(script, files));
