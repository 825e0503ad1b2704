// Plays a story through `chinwag play --json`, with given picks.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { text as readAll } from "node:stream/consumers";
import { ANSWER, lineRows, menuRows } from "./transcript.mjs";

const TIMEOUT_MS = 60_000;
const MOST_EVENTS_IN_A_TURN = 5000;

function open(binary, path) {
  const child = spawn(binary, ["play", path, "--json"], { timeout: TIMEOUT_MS });
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const complaints = readAll(child.stderr);
  // A broken pipe shows as a missing reply.
  child.stdin.on("error", () => {});
  const ask = async (request) => {
    child.stdin.write(`${JSON.stringify(request)}\n`);
    const { done, value } = await replies.next();
    return done ? { event: "error", message: `no reply\n${await complaints}` } : JSON.parse(value);
  };
  return { ask, close: () => child.stdin.end() };
}

/** A line as ink has it, where the speaker is part of the text and the player has no name. */
function shown({ continues, speaker, character, text }) {
  if (continues) return text;
  return speaker && character !== "player" ? `\n${speaker}: ${text}` : `\n${text}`;
}

/** The text up to the next event that needs the player, and that event. */
async function turn(ask, request) {
  let [text, event] = ["", await ask(request)];
  for (let count = 0; ["line", "command", "query"].includes(event.event); count++) {
    if (count === MOST_EVENTS_IN_A_TURN)
      return [text, { event: "error", message: "it is endless" }];
    if (event.event === "line") text += shown(event);
    event = await ask(event.returns ? { do: "answer", value: ANSWER } : { do: "next" });
  }
  return [text, event];
}

async function play(ask, picks) {
  const rows = [];
  let request = { do: "start" };
  for (let count = 0; ; count++) {
    const [text, event] = await turn(ask, request);
    rows.push(...lineRows(text));
    if (event.event === "error") return [...rows, `error: ${event.message}`];
    if (event.outcome) return [...rows, `end ${event.outcome}`];
    rows.push(...menuRows(event.choices ?? []));
    if (!event.choices || count === picks.length) return rows;
    rows.push(`> ${picks[count]}`);
    request = { do: "choose", index: picks[count] };
  }
}

/** The rows of a play for each list of picks, each from a new world. */
export async function playInChinwag(binary, path, pickLists) {
  const { ask, close } = open(binary, path);
  try {
    const { save } = await ask({ do: "save" });
    const plays = [];
    for (const picks of pickLists) {
      await ask({ do: "load", save });
      plays.push(await play(ask, picks));
    }
    return plays;
  } finally {
    close();
  }
}
