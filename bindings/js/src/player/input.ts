// Keys and clicks at the prompt, so that one gesture makes one pick.

/** How long a number that could go on waits for its next digit, in milliseconds. */
const DIGIT_WAIT = 1000;
/** How long after a pick a second click or tap is taken to be part of it. */
const DOUBLE_CLICK_WAIT = 400;
/** How long after a timeout a pick is taken to be meant for the menu that has gone. */
const LATE_PICK_WAIT = 500;

/** A number picks, and Enter goes on. `goOn` says whether it could. */
export function listenToKeys(
  root: HTMLElement,
  prompt: HTMLElement,
  goOn: () => boolean,
  signal: AbortSignal,
): void {
  let digits = "";
  let timer: ReturnType<typeof setTimeout> | undefined;
  const forget = () => {
    clearTimeout(timer);
    digits = "";
  };
  const press = (key: KeyboardEvent) => {
    const target = key.target;
    if (!(target instanceof Element) || target.matches("input[type=text], textarea")) return;
    const isAlone = document.querySelectorAll("section.chinwag").length === 1;
    if (!root.contains(target) && !(isAlone && target === document.body)) return;
    if (key.ctrlKey || key.metaKey || key.altKey || key.repeat || key.key === "Shift") return;
    // The key's place serves a layout whose top row types something else.
    const digit = /^\d$/.exec(key.key)?.[0] ?? /^Digit(\d)$/.exec(key.code)?.[1];
    const typed = digits + digit;
    forget();
    if (digit === undefined) {
      const isFree = target === prompt || target === root || target === document.body;
      if (key.key === "Enter" && isFree && goOn()) key.preventDefault();
      return;
    }
    key.preventDefault();
    const choices = prompt.querySelectorAll<HTMLElement>("li > button");
    const choice = choices[Number(typed) - 1];
    if (!choice || Number(typed) * 10 > choices.length) return choice?.click();
    // With the focus on it, Enter picks it at once.
    choice.focus();
    digits = typed;
    timer = setTimeout(() => {
      forget();
      if (choice.isConnected) choice.click();
    }, DIGIT_WAIT);
  };
  document.addEventListener("keydown", press, { signal });
  document.addEventListener("pointerdown", forget, { signal });
}

/** The second half of a double click would land on whatever has come under the pointer. */
export function ignoreDoubleClicks(root: HTMLElement, prompt: HTMLElement): void {
  const isSettling = () => root.classList.contains("chinwag-settling");
  const click = (event: MouseEvent) => {
    // A click that was made by a key has no count.
    if (event.detail === 0 || !(event.target as Element).closest("button")) return;
    if (event.detail > 1 || isSettling()) {
      event.preventDefault();
      return event.stopPropagation();
    }
    root.classList.add("chinwag-settling");
    setTimeout(() => root.classList.remove("chinwag-settling"), DOUBLE_CLICK_WAIT);
  };
  prompt.addEventListener("click", click, { capture: true });
  // It would select a word.
  root.addEventListener("mousedown", (event) => isSettling() && event.preventDefault());
}

/** A pick that just misses a timed menu would land on whatever has taken its place. */
export function ignoreLatePicks(prompt: HTMLElement): void {
  const listening = new AbortController();
  const ignore = (event: Event) => event.stopImmediatePropagation();
  prompt.addEventListener("click", ignore, { capture: true, signal: listening.signal });
  setTimeout(() => listening.abort(), LATE_PICK_WAIT);
}
