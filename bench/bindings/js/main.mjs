// The npm package, on the same jobs as inkjs. Build it first, with `bindings/js/build`.

import { readFileSync } from "node:fs";
import { init, Session, Story } from "../../../bindings/js/dist/node.js";
import { jobsOf } from "../../driver/driver.mjs";

function start(story) {
  const session = new Session(story, { seed: 1 });
  return { story, session, talk: session.start() };
}

const { load, play } = jobsOf({
  load: (built) => start(Story.load(readFileSync(built))),
  another: (first) => start(first.story),

  step({ talk }, player) {
    const event = talk.next();
    if (event.type === "line") {
      player.read(event.speaker, 0, event.speaker.length, 0x1f);
      player.read(event.text, 0, event.text.length, 0x0a);
      return;
    }
    for (const { text } of event.choices) player.read(text, 0, text.length, 0x1e);
    talk.choose(player.pick(event.choices.length));
  },

  save: ({ session }) => session.save(),
  restore: ({ session }, saved) => session.load(saved),
});

// Like importing inkjs, compiling the WebAssembly is not timed.
await init();
const [job, ...args] = process.argv.slice(3);
console.log(JSON.stringify({ load, play }[job](...args)));
