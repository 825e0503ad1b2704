import type { Value } from "../index.js";
import type { Question } from "./answers.js";
import { make } from "./dom.js";
import { answersTo, fieldFor } from "./field.js";
import type { Scene } from "./prompt.js";

/** Every answer that the story has gone by, for the reader to open and change. */
export class AnswerList {
  readonly element = make("details", { className: "chinwag-answers" });
  readonly #summary = make("summary");
  readonly #about = make("p");
  /** A row stays in place for as long as it can, and so keeps the focus. */
  #rows = new Map<string, Row>();

  constructor() {
    this.element.append(this.#summary, this.#about);
  }

  show(scene: Scene): void {
    const { answers } = scene.reading;
    this.#summary.replaceChildren(scene.book.say("answers"));
    this.#about.replaceChildren(scene.book.say("aboutAnswers"));
    const old = this.#rows;
    this.#rows = new Map();
    for (const question of answers.questions) {
      const key = [scene.book.language, question.key, question.returns, question.variants].join();
      const row = old.get(key) ?? drawRow(question, scene);
      if (!old.has(key)) this.element.append(row.element);
      row.show(answers.valueOf(question) ?? "");
      this.#rows.set(key, row);
    }
    for (const [key, row] of old) if (!this.#rows.has(key)) row.element.remove();
    this.element.hidden = this.#rows.size === 0;
  }
}

interface Row {
  element: HTMLElement;
  show: (value: Value) => void;
}

function drawRow(question: Question, { reading, book, act }: Scene): Row {
  const give = (value: Value) => act(() => reading.changeAnswer(question, value));
  const values: readonly Value[] = answersTo(question);
  if (values.length > 0) {
    const options = values.map((value) => make("option", {}, book.tell(question, value)));
    const select = make("select", {}, ...options);
    select.onchange = () => give(values[select.selectedIndex] ?? "");
    const show = (value: Value) => Object.assign(select, { selectedIndex: values.indexOf(value) });
    return { element: make("label", {}, book.ask(question), select), show };
  }
  const field = fieldFor(question, book);
  const complaint = make("small", { role: "alert", className: "chinwag-fault" });
  const complain = (...cause: (Node | string)[]) => {
    complaint.replaceChildren(...cause);
    field.control.ariaInvalid = String(cause.length > 0);
  };
  field.control.onchange = () => {
    const value = field.read();
    if (value === undefined) complain(...field.hint());
    else give(value);
  };
  const show = (value: Value) => {
    field.show(value);
    complain();
  };
  const element = field.captioned(book.ask(question));
  element.append(complaint);
  return { element, show };
}
