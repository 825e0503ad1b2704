// Plays the story that `chinwag build --html` put in the page.

import { init, Language, Story } from "../../src/index.js";
import { Player, type PlayerOptions } from "../../src/player/index.js";
import { fromBase64 } from "../../src/player/moment.js";
import { type Identity, storageKeyOf } from "./shelf.js";

interface Contents {
  options: PlayerOptions & { title: string; sourceLanguage: string };
  identity: Identity;
  wasm: string;
  story: string;
  languages: { mod: string | null; file: string }[];
  /** Each is a `data:` address. */
  sounds: string[];
  /** By language and voice key, an index into `sounds`. */
  voices: Record<string, Record<string, number>>;
}

const main = document.querySelector("main") ?? document.body;
try {
  const contents: Contents = JSON.parse(document.getElementById("contents")?.textContent ?? "");
  const { options } = contents;
  document.title = options.title;
  document.documentElement.lang = options.sourceLanguage;
  await init(fromBase64(contents.wasm));
  const languages = contents.languages.map(({ mod, file }) =>
    Language.load(fromBase64(file), mod ?? undefined),
  );
  const story = Story.load(fromBase64(contents.story));
  const storageKey = storageKeyOf(contents.identity, story, options.title);
  const { sounds, voices } = contents;
  if (sounds.length > 0) {
    options.recording = (voice, language) => sounds[voices[language]?.[voice] ?? -1];
  }
  new Player(main, story, { ...options, languages, storageKey });
} catch (error) {
  main.textContent = `This story cannot be played here. ${error}`;
}
