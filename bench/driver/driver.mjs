// The jobs of `src/lib.rs`, for engines that run in Node. `playthrough` needs `node --expose-gc`.
//
// An engine has `load(built)`, which starts a game; `another(game)`, which starts one that shares
// its content; `step(game, player)`; `save(game)`; and `restore(game, saved)`.

import { readFileSync } from "node:fs";

const RESUMED_STEPS = 1000;
const MOST_PLAYTHROUGHS = 100;
const MOST_REPEATS = 200;
const FEWEST_REPEATS = 5;
const ENOUGH_SECONDS = 0.2;

/** Reads all that an engine delivers, and picks from its menus. */
class Player {
  checksum = 0x811c9dc5 | 0;
  policy = 1;

  read(text, start, stop, end) {
    let sum = this.checksum;
    for (let at = start; at < stop; at++) sum = Math.imul(sum ^ text.charCodeAt(at), 0x01000193);
    this.checksum = Math.imul(sum ^ end, 0x01000193);
  }

  pick(count) {
    this.policy = (Math.imul(this.policy, 1664525) + 1013904223) | 0;
    const index = (this.policy >>> 16) % count;
    this.read("", 0, 0, index);
    return index;
  }

  advance(engine, game, steps) {
    for (let step = 0; step < steps; step++) engine.step(game, this);
    return (this.checksum >>> 0).toString(16).padStart(8, "0");
  }
}

export function timed(work) {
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

function atFirstLine(engine, game) {
  engine.step(game, new Player());
  return game;
}

export const jobsOf = (engine) => ({
  load: (built) => ({ load: timed(() => atFirstLine(engine, engine.load(built))) }),

  play(built, steps) {
    const game = engine.load(built);
    const player = new Player();
    const play = Number(steps) / timed(() => player.advance(engine, game, Number(steps)));
    const played = { play, memory: peakBytes(), checksum: player.advance(engine, game, 0) };
    const saved = engine.save(game);
    const save = medianSeconds(() => engine.save(game));
    const next = engine.another(game);
    const restore = medianSeconds(() => engine.restore(next, saved));
    const resumed = player.advance(engine, next, RESUMED_STEPS);
    return { ...played, save, restore, save_size: saved.length, resumed };
  },

  playthrough(built) {
    const first = atFirstLine(engine, engine.load(built));
    const another = () => atFirstLine(engine, engine.another(first));
    // The first batch warms the JIT, whose code would otherwise be counted.
    const games = Array.from({ length: MOST_PLAYTHROUGHS }, another);
    const before = heapBytes();
    games.push(...Array.from({ length: MOST_PLAYTHROUGHS }, another));
    return { playthrough: (heapBytes() - before) / (games.length - MOST_PLAYTHROUGHS) };
  },
});
