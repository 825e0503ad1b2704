// Plays one play-through through the public API, as `bindings/conformance/src` does in Rust.

import { ChinwagError, Language, Session, Story } from "chinwag";

function spell(value) {
  if (Array.isArray(value)) return `l:[${value.map(spell)}]`;
  if (typeof value === "boolean") return `b:${value}`;
  if (typeof value === "string") return `t:${value}`;
  const isWhole = typeof value === "bigint" || Number.isInteger(value);
  return isWhole ? `i:${value}` : `f:${value.toFixed(3)}`;
}

const PARSERS = {
  b: (text) => text === "true",
  i: BigInt,
  f: Number,
  t: String,
  l: (text) => text.slice(1, -1).split(",").filter(Boolean).map(parse),
};
const parse = (word) => PARSERS[word[0]](word.slice(2));

/** `files` has `built(name)`, `load(name)` and `save(name, bytes)`. Returns the transcript. */
export async function play(script, files) {
  let transcript = "";
  let session;
  let snapshot;
  const queries = {};

  const print = (row) => {
    transcript += `${row}\n`;
  };
  const each = (label, rows) => {
    for (const row of rows) print(`${label} ${row}`);
  };
  const pairs = (data) => Object.entries(data).map(([key, value]) => `${key} ${spell(value)}`);
  const show = (value) => print(`value ${spell(value)}`);

  function printCall(label, { name, returns, args, standIn }) {
    print(`${label} ${name} -> ${returns ?? "-"}`);
    each("  arg", args.map(spell));
    if (standIn !== undefined) print(`  stand-in ${spell(standIn)}`);
  }

  function printPassage({ module, id, text, data, markup }) {
    print(`  text ${module}@${id} ${text}`);
    each("  data", pairs(data));
    for (const { name, value, start, end, attributes } of markup) {
      const held = value === undefined ? "-" : spell(value);
      print(`  tag ${name} ${held} ${text.slice(0, start)}[${text.slice(start, end)}]`);
      each("  attribute", pairs(attributes));
    }
  }

  function printEvent(event) {
    if (event === undefined) return print("nothing");
    if (event.type === "end") return print(`end ${event.outcome ?? "-"}`);
    if (event.type === "line") {
      print(`line ${event.speaker ?? "-"}|${event.character ?? "-"}`);
      print(`  voice ${event.voice}`);
      if (event.continues) print("  continues");
      return printPassage(event);
    }
    if (event.type !== "menu") return printCall(event.type, event);
    print("menu");
    each("  data", pairs(event.data));
    for (const choice of event.choices) {
      print(`choice ${choice.enabled ? "enabled" : "disabled"}`);
      printPassage(choice);
      if (choice.item !== undefined) print(`  item ${spell(choice.item)}`);
    }
  }

  async function story(game, ...names) {
    const read = (name) => files.built(`${name}.wagc`);
    if (names.length === 0) return Story.load(await read(game));
    const mods = await Promise.all(
      names.map(async (name) => ({ name, files: [await read(name)] })),
    );
    return Story.link([await read(game)], mods);
  }

  async function language(word) {
    const [file, mod] = word.split(":");
    return Language.load(await files.built(file), mod);
  }

  const steps = {
    async new(seed, ...names) {
      const onQuery = (query) => {
        if (query.name in queries) printCall("asked", query);
        return queries[query.name];
      };
      session = new Session(await story(...names), { seed: BigInt(seed), onQuery });
    },
    start: (name, at, npc, player) => session.start(at, { name, npc, player }),
    next: (name) => printEvent(session.talk(name).next()),
    choose: (name, index) => session.talk(name).choose(Number(index)),
    answer: (name, word) => session.talk(name).answer(parse(word)),
    stop: (name) => session.talk(name).stop(),
    waiting: (name) => printEvent(session.talk(name).waiting),
    talks: () =>
      each(
        "talk",
        Array.from(session.talks, ({ name }) => name),
      ),
    upcoming(name, depth) {
      for (const voice of session.talk(name).upcoming(Number(depth))) print(`voice ${voice.voice}`);
    },
    bind: (query, word) => Object.assign(queries, { [query]: parse(word) }),

    get: (name) => show(session.get(name)),
    set: (name, word) => session.set(name, parse(word)),
    "get-for": (npc, player, name) => show(session.get(name, { npc, player })),
    "set-for": (npc, player, name, word) => session.set(name, parse(word), { npc, player }),
    "get-in": (talk, name) => show(session.talk(talk).get(name)),
    "set-in": (talk, name, word) => session.talk(talk).set(name, parse(word)),
    "has-tag": (name, tag) => show(session.hasTag(name, tag)),
    "set-tag": (name, tag, to) => session.setTag(name, tag, to === "true"),
    changes() {
      for (const { name, whose = "-", value } of session.changes()) {
        print(`changed ${name} ${whose} ${value === undefined ? "-" : spell(value)}`);
      }
    },
    variables: () => each("variable", pairs(session.variables())),

    modules: () => each("module", session.story.modules),
    issues: () =>
      each(
        "issue",
        Array.from(session.story.issues, ({ message }) => message),
      ),
    data: (at) => each("  data", pairs(session.story.data(at))),
    character: (name) => each("  data", pairs(session.story.characterData(name))),

    save: (name) => files.save(name, session.save()),
    load: async (name) => each("note", session.load(await files.load(name))),
    "load-built": async (name) => each("note", session.load(await files.built(name))),
    reload: async (...names) => each("note", session.reload(await story(...names))),
    language: async (tag, ...words) =>
      session.setLanguage(tag, await Promise.all(words.map(language))),
    snapshot() {
      snapshot = session.clone();
    },
    rollback: () => each("note", session.rollBack(snapshot)),
  };

  for (const row of script.split(/\r?\n/).filter((it) => it.startsWith("> "))) {
    print(row);
    const [step, ...words] = row.slice(2).split(" ");
    try {
      await steps[step](...words);
    } catch (error) {
      if (!(error instanceof ChinwagError)) throw error;
      print(`${error.kind === "fault" ? "fault" : "error"} ${error.message}`);
    }
  }
  return transcript;
}
