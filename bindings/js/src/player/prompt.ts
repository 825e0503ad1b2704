// The controls with which the reader goes on.

import type { Call, Choice, Value } from "../index.js";
import { ChinwagError } from "../index.js";
import { type Question, questionOf } from "./answers.js";
import { button, make } from "./dom.js";
import { answersTo, fieldFor } from "./field.js";
import type { Phrasebook } from "./phrasebook.js";
import type { Reading } from "./reading.js";
import type { Voices } from "./voices.js";
import { drawWording, show, wordingOf } from "./wording.js";

/** What the parts of the player are drawn from. */
export interface Scene {
  reading: Reading;
  book: Phrasebook;
  voices: Voices;
  showsWorkings: boolean;
  /** Makes a change to the reading, and draws the result. */
  act: (change: () => void) => void;
}

export function drawPrompt(scene: Scene, modules: readonly string[]): HTMLElement[] {
  const { reading, book, act } = scene;
  const { prompt, start } = reading;
  const option = (label: HTMLElement, change: () => void) => button(() => act(change), label);
  switch (prompt.type) {
    case "menu": {
      const pick = (index: number) => () => act(() => reading.choose(index));
      return [numbered(prompt.choices.map((it, index) => drawChoice(it, pick(index), scene)))];
    }
    case "more":
      return [numbered([option(book.say("continue"), () => reading.goOn())])];
    case "over": {
      if (start === undefined) {
        const talk = (at: string) =>
          option(make("span", { dir: "auto" }, at), () => reading.begin(at));
        return [make("p", {}, book.say("chooseTalk")), numbered(modules.map(talk))];
      }
      // These have no numbers, so that one key too many does not sweep the ending away.
      const again = option(book.say("playAgain"), () => reading.restart());
      const talk = option(book.say("talkAgain"), () => reading.begin(start));
      return [make("div", { className: "chinwag-again" }, again, scene.showsWorkings ? talk : "")];
    }
    default:
      return drawQuestion(prompt, scene);
  }
}

function numbered(buttons: HTMLButtonElement[]): HTMLElement {
  const items = buttons.map((control, index) => {
    control.prepend(make("kbd", { ariaHidden: "true" }, String(index + 1)));
    if (index < 9) control.ariaKeyShortcuts = String(index + 1);
    return make("li", {}, control);
  });
  return make("ol", { role: "list" }, ...items);
}

function drawChoice(choice: Choice, pick: () => void, scene: Scene): HTMLButtonElement {
  const data = Object.entries(choice.data).filter(
    ([key]) => scene.showsWorkings && key !== "voice",
  );
  const badges = data.map(([key, value]) =>
    make("small", { dir: "auto" }, value === true ? key : `${key}: ${show(value)}`),
  );
  const text = make("span", scene.book.writingOf(choice.text), ...drawWording(wordingOf(choice)));
  if (badges.length > 0) text.append(make("span", { className: "chinwag-data" }, ...badges));
  const control = button(choice.enabled ? pick : () => {}, text);
  // Unlike `disabled`, this lets a keyboard reach the choice, and hear it.
  if (!choice.enabled) control.ariaDisabled = "true";
  return control;
}

function drawQuestion(call: Call, { reading, book, act }: Scene): HTMLElement[] {
  const question = questionOf(call);
  const give = (value: Value) => act(() => reading.answer(call, value));
  const option = (value: Value) =>
    button(() => give(value), make("span", { dir: "auto" }, book.tell(question, value)));
  const options = answersTo(question).map(option);
  if (options.length === 0) return [drawForm(question, book, give)];
  return [make("p", {}, book.ask(question)), numbered(options)];
}

function drawForm(question: Question, book: Phrasebook, give: (value: Value) => void): HTMLElement {
  const field = fieldFor(question, book);
  const label = field.captioned(book.ask(question), " ", make("small", {}, ...field.hint()));
  const complaint = make("p", { role: "alert", className: "chinwag-fault" });
  const form = make("form", {}, label, make("button", {}, book.say("answer")), complaint);
  form.onsubmit = (event) => {
    event.preventDefault();
    const value = field.read();
    try {
      if (value !== undefined) return give(value);
    } catch (error) {
      if (!(error instanceof ChinwagError)) throw error;
    }
    complaint.replaceChildren(...field.hint());
    field.control.ariaInvalid = "true";
  };
  return form;
}
