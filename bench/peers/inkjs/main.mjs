// inkjs, on the same jobs as `driver/src/lib.rs`. Run it with `node --expose-gc`.

import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { jobsOf, timed } from "../../driver/driver.mjs";

const [job, ...args] = process.argv.slice(3);
const installed = createRequire(new URL("../../installed/", import.meta.url));
// A game ships the runtime without the compiler.
const ink = installed(job === "compile" ? "inkjs/full" : "inkjs");

const engine = {
  load: (built) => new ink.Story(JSON.parse(readFileSync(built, "utf8"))),

  another(first) {
    const story = new ink.Story(first.mainContentContainer, []);
    story.ResetState();
    return story;
  },

  step(story, player) {
    while (story.canContinue) {
      const line = story.Continue();
      const colon = line.indexOf(":");
      if (colon < 0) continue;
      player.read(line, 0, colon, 0x1f);
      player.read(line, colon + 2, line.length - 1, 0x0a);
      return;
    }
    const choices = story.currentChoices;
    for (const { text } of choices) player.read(text, 0, text.length, 0x1e);
    story.ChooseChoiceIndex(player.pick(choices.length));
  },

  save: (story) => story.state.ToJson(),
  restore: (story, saved) => story.state.LoadJson(saved),
};

const jobs = {
  ...jobsOf(engine),
  compile: (source, built) => ({
    compile: timed(() => {
      writeFileSync(built, new ink.Compiler(readFileSync(source, "utf8")).Compile().ToJson());
    }),
  }),
};

console.log(JSON.stringify(jobs[job](...args)));
