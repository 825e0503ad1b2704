// Catches what is typed while a row's fields are on their way, lest it be lost or run as commands.

import { explain, keep, release } from "../unsaved/ledger";

/** Stands for Ctrl+Enter in what was caught. */
export const INSIDE = "\v";

/** An unseen field that has the caret from the moment that it is made. */
export class TypeAhead {
  private readonly id = crypto.randomUUID();
  private readonly field = document.createElement("textarea");
  private readonly before = document.activeElement;

  constructor(keys = "") {
    const { field } = this;
    Object.assign(field, { className: "type-ahead", ariaLabel: "The next row", value: keys });
    field.oninput = () => this.record();
    field.onkeydown = (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) field.value += INSIDE;
    };
    // All outside an open dialog is inert.
    (document.querySelector("dialog[open]") ?? document.body).append(field);
    field.focus({ preventScroll: true });
    this.record();
  }

  get hasCaret(): boolean {
    return document.activeElement === this.field;
  }

  take(): string {
    release(this.id);
    this.field.remove();
    return this.field.value;
  }

  abandon(): void {
    if (this.hasCaret && this.before instanceof HTMLElement) this.before.focus();
    explain(this.id, "There was no row to put this in.");
    this.field.remove();
  }

  private record(): void {
    const words = this.field.value.trim();
    if (words) keep(this.id, { where: "A new row", words, reason: null, way: { kind: "copy" } });
    else release(this.id);
  }
}

let handed: TypeAhead | null = null;

/** Catches typing for the row that the caller opens as soon as `work` is done. */
export async function holdTyping<T>(work: Promise<T>): Promise<T> {
  const ahead = new TypeAhead();
  try {
    return await work;
  } finally {
    handed = ahead;
    setTimeout(() => {
      if (handed === ahead) handed = null;
      ahead.abandon();
    });
  }
}

export function takeTyping(): string {
  const keys = handed?.take() ?? "";
  handed = null;
  return keys;
}
