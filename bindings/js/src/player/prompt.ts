// The controls with which the reader goes on.

import type { Call, Choice, Value } from "../index.js";
import { ChinwagError } from "../index.js";
import { button, make, OWN_WORDS } from "./dom.js";
import type { Reading } from "./reading.js";
import { drawWording, spell, wordingOf } from "./wording.js";

/** Makes a change to the reading, and draws the result. */
type Act = (change: () => void) => void;

export function drawPrompt(reading: Reading, modules: readonly string[], act: Act): HTMLElement[] {
  const { prompt, start } = reading;
  const option = (label: string, change: () => void) =>
    button(() => act(change), make("span", {}, label));
  switch (prompt.type) {
    case "menu": {
      const pick = (index: number) => () => act(() => reading.choose(index));
      return [numbered(prompt.choices.map((choice, index) => drawChoice(choice, pick(index))))];
    }
    case "more":
      return [own(numbered([option("Continue", () => reading.goOn())]))];
    case "over": {
      if (start !== undefined) {
        return [own(numbered([option("Talk again", () => reading.begin(start))]))];
      }
      const options = modules.map((module) => option(module, () => reading.begin(module)));
      return [own(make("p", {}, "Choose a talk.")), own(numbered(options))];
    }
    default: {
      const give = (value: Value) => () => reading.answer(prompt, value);
      const values = prompt.returns === "bool" ? [true, false] : prompt.variants;
      const question = `What does the game answer to ${spell(prompt)}?`;
      if (values.length === 0) return [own(drawField(prompt, question, (it) => act(give(it))))];
      const options = values.map((value) => option(String(value), give(value)));
      return [own(make("p", {}, question)), own(numbered(options))];
    }
  }
}

function own(element: HTMLElement): HTMLElement {
  return Object.assign(element, OWN_WORDS);
}

function numbered(buttons: HTMLButtonElement[]): HTMLElement {
  const items = buttons.map((control, index) => {
    control.prepend(make("kbd", { ariaHidden: "true" }, String(index + 1)));
    if (index < 9) control.ariaKeyShortcuts = String(index + 1);
    return make("li", {}, control);
  });
  return make("ol", { role: "list" }, ...items);
}

function drawChoice(choice: Choice, pick: () => void): HTMLButtonElement {
  const data = Object.entries(choice.data).filter(([key]) => key !== "voice");
  const badges = data.map(([key, value]) =>
    make("small", { dir: "auto" }, value === true ? key : `${key}: ${value}`),
  );
  const text = make("span", {}, ...drawWording(wordingOf(choice)));
  const control = button(choice.enabled ? pick : () => {}, text, ...badges);
  // Unlike `disabled`, this lets a keyboard reach the choice, and hear its price.
  if (!choice.enabled) control.ariaDisabled = "true";
  return control;
}

function drawField(call: Call, question: string, give: (value: Value) => void): HTMLElement {
  const input = make("input", { type: "text", dir: "auto", autocomplete: "off" });
  const complaint = make("p", { role: "alert", className: "chinwag-fault" });
  const label = make("label", {}, question, input);
  const form = make("form", {}, label, make("button", {}, "Answer"), complaint);
  form.onsubmit = (event) => {
    event.preventDefault();
    try {
      give(parse(input.value, call.returns));
    } catch (error) {
      if (!(error instanceof ChinwagError)) throw error;
      complaint.textContent = error.message;
      input.ariaInvalid = "true";
    }
  };
  return form;
}

/** What is not of the type stays text, for the runtime to refuse in its own words. */
function parse(typed: string, type: string | undefined): Value {
  if (type === "text" || type === "speaker") return typed;
  const word = typed.trim();
  if (/^-?\d+$/.test(word)) return BigInt(word);
  if (word === "true" || word === "false") return word === "true";
  return word && Number.isFinite(Number(word)) ? Number(word) : typed;
}
