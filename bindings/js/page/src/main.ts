// Plays the story that `chinwag build --html` put in the page.

import { init, Language, Story } from "../../src/index.js";
import { Player } from "../../src/player/index.js";
import { fromBase64 } from "../../src/player/reading.js";

interface Contents {
  title: string;
  sourceLanguage: string;
  wasm: string;
  story: string;
  languages: { mod: string | null; file: string }[];
}

const main = document.querySelector("main") ?? document.body;
try {
  const contents: Contents = JSON.parse(document.getElementById("contents")?.textContent ?? "");
  const { title, sourceLanguage } = contents;
  document.title = title;
  await init(fromBase64(contents.wasm));
  const languages = contents.languages.map(({ mod, file }) =>
    Language.load(fromBase64(file), mod ?? undefined),
  );
  // Pages that are opened as files may all share one storage.
  const storageKey = `chinwag:${location.pathname}:${title}`;
  const story = Story.load(fromBase64(contents.story));
  new Player(main, story, { title, sourceLanguage, languages, storageKey });
} catch (error) {
  main.textContent = `This story cannot be played here. ${error}`;
}
