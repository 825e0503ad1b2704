// inkjs, on the same jobs as `driver/src/lib.rs`. Run it with `node --expose-gc`.

import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";

const RESUMED_STEPS = 1000;
const MOST_PLAYTHROUGHS = 100;
const MOST_REPEATS = 200;
const FEWEST_REPEATS = 5;
const ENOUGH_SECONDS = 0.2;

const [job, ...args] = process.argv.slice(3);
const installed = createRequire(new URL("../../installed/", import.meta.url));
// A game ships the runtime without the compiler.
const ink = installed(job === "compile" ? "inkjs/full" : "inkjs");

class Player {
  checksum = 0x811c9dc5 | 0;
  policy = 1;

  read(text, start, stop, end) {
    let sum = this.checksum;
    for (let at = start; at < stop; at++) sum = Math.imul(sum ^ text.charCodeAt(at), 0x01000193);
    this.checksum = Math.imul(sum ^ end, 0x01000193);
  }

  step(story) {
    while (story.canContinue) {
      const line = story.Continue();
      const colon = line.indexOf(":");
      if (colon < 0) continue;
      this.read(line, 0, colon, 0x1f);
      this.read(line, colon + 2, line.length - 1, 0x0a);
      return;
    }
    const choices = story.currentChoices;
    for (const { text } of choices) this.read(text, 0, text.length, 0x1e);
    this.policy = (Math.imul(this.policy, 1664525) + 1013904223) | 0;
    const index = (this.policy >>> 16) % choices.length;
    this.read("", 0, 0, index);
    story.ChooseChoiceIndex(index);
  }

  advance(story, steps) {
    for (let step = 0; step < steps; step++) this.step(story);
    return (this.checksum >>> 0).toString(16).padStart(8, "0");
  }
}

function timed(work) {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

function medianSeconds(work) {
  const times = [];
  let total = 0;
  while (times.length < FEWEST_REPEATS || (times.length < MOST_REPEATS && total < ENOUGH_SECONDS)) {
    times.push(timed(work));
    total += times.at(-1);
  }
  return times.sort((a, b) => a - b)[times.length >> 1];
}

function peakBytes() {
  return 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1]);
}

function heapBytes() {
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

function load(built) {
  return new ink.Story(JSON.parse(readFileSync(built, "utf8")));
}

function sharingContent(first) {
  const story = new ink.Story(first.mainContentContainer, []);
  story.ResetState();
  return story;
}

function atFirstLine(story) {
  new Player().step(story);
  return story;
}

const jobs = {
  compile: (source, built) => ({
    compile: timed(() => {
      writeFileSync(built, new ink.Compiler(readFileSync(source, "utf8")).Compile().ToJson());
    }),
  }),

  load: (built) => ({ load: timed(() => atFirstLine(load(built))) }),

  play(built, steps) {
    const story = load(built);
    const player = new Player();
    const play = Number(steps) / timed(() => player.advance(story, Number(steps)));
    const played = { play, memory: peakBytes(), checksum: player.advance(story, 0) };
    const saved = story.state.ToJson();
    const save = medianSeconds(() => story.state.ToJson());
    const next = sharingContent(story);
    const restore = medianSeconds(() => next.state.LoadJson(saved));
    const resumed = player.advance(next, RESUMED_STEPS);
    return { ...played, save, restore, save_size: saved.length, resumed };
  },

  playthrough(built) {
    const first = atFirstLine(load(built));
    const another = () => atFirstLine(sharingContent(first));
    // The first batch warms the JIT, whose code would otherwise be counted.
    const games = Array.from({ length: MOST_PLAYTHROUGHS }, another);
    const before = heapBytes();
    games.push(...Array.from({ length: MOST_PLAYTHROUGHS }, another));
    return { playthrough: (heapBytes() - before) / (games.length - MOST_PLAYTHROUGHS) };
  },
};

console.log(JSON.stringify(jobs[job](...args)));
