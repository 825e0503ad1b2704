import { useViewport } from "@xyflow/react";
import {
  type ClipboardEvent,
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useLayoutEffect,
  useRef,
} from "react";
import type { Box } from "../graph/geometry/box";
import { useProject } from "../project";
import { useOnShow } from "../unsaved/ledger";
import { holdsSentence, OPENERS, type, typeOn, typeSpeaker } from "./draft";
import { cancel, enter, finish } from "./draftQueue";
import { type Draft, isClosing, isNew as isNewRow, type Kind, useDraft } from "./draftState";
import { isComposing } from "./keys";
import { jointOf, partGap } from "./piece";

const KINDS: Kind[] = ["line", "piece", "choice", "code"];
const PROMPTS = {
  line: "What is said",
  piece: "What is added to the line before",
  choice: "What the player picks",
  code: "set gold += 1",
};

const isTypingElsewhere = (): boolean =>
  Boolean(document.activeElement?.matches("input, textarea, [contenteditable]"));

/** Floats over the gap that a card leaves for it, or at the canvas's foot if that gap is gone. */
export function DraftEditor({ gap }: { gap: Box | null }): ReactNode {
  const draft = useDraft((state) => state.draft);
  return draft && <Fields key={draft.id} draft={draft} gap={gap} />;
}

function Fields({ draft, gap }: { draft: Draft; gap: Box | null }): ReactNode {
  const { x, y, zoom } = useViewport();
  const speakers = useProject((state) => state.shown?.graph.speakers);
  const frame = useRef<HTMLFieldSetElement>(null);
  const speakerField = useRef<HTMLInputElement>(null);
  const textField = useRef<HTMLTextAreaElement>(null);
  const { typed, turn } = draft;
  const isNew = isNewRow(draft);
  const isBlank = isNew && typed.text === "";
  const [isPiece, joint] = [typed.kind === "piece", typed.gap ?? ""];
  useOnShow(draft.id, frame);

  // biome-ignore lint/correctness/useExhaustiveDependencies: only a new row or kind moves the caret.
  useLayoutEffect(() => {
    if (isClosing(draft)) return;
    // A refusal does not take the caret from where the writer has gone meanwhile.
    if (draft.error && !frame.current?.contains(document.activeElement) && isTypingElsewhere())
      return;
    const field = (isBlank && !draft.isNamed && speakerField.current) || textField.current;
    const isOffer = field === speakerField.current && typed.speaker === draft.offered;
    field?.focus({ preventScroll: true });
    field?.setSelectionRange(isOffer ? 0 : field.value.length, field.value.length);
  }, [turn, typed.kind]);

  useEffect(() => {
    const element = frame.current;
    if (!element) return;
    const observer = new ResizeObserver(() => useDraft.setState({ height: element.offsetHeight }));
    observer.observe(element);
    // Not on blur: a look at another window must not save half a sentence.
    const clicked = ({ target }: Event): void => {
      if (target instanceof Element && target.isConnected && !element.contains(target)) {
        void finish();
      }
    };
    // A press of the pointer waits for its click, since saving moves the rows from under it.
    let isPressed = false;
    const moved = (event: FocusEvent): void => {
      const isAside = event.target instanceof Element && event.target.closest("dialog");
      if (!isAside && !isPressed) clicked(event);
    };
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    addEventListener("click", clicked, options);
    addEventListener("focusin", moved, options);
    for (const name of ["mousedown", "mouseup", "keydown"]) {
      addEventListener(
        name,
        () => {
          isPressed = name === "mousedown";
        },
        options,
      );
    }
    return () => {
      observer.disconnect();
      listening.abort();
    };
  }, []);

  function isUntouched(): boolean {
    const field = speakerField.current;
    return field?.selectionStart === 0 && field.selectionEnd === field.value.length;
  }

  const isAtStart = ({ target }: { target: EventTarget }): boolean =>
    isBlank && (target === speakerField.current ? isUntouched() : typed.kind !== "line");

  function onPaste(event: ClipboardEvent): void {
    const rows = event.clipboardData
      .getData("text")
      .split(/[\r\n]/)
      .map((it) => it.trim())
      .filter(Boolean);
    if (rows.length < 2 || !isAtStart(event)) return;
    event.preventDefault();
    typeOn(rows.join("\n"));
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event) || event.target instanceof HTMLButtonElement) {
      if (event.key !== "Escape" || isComposing(event)) return;
    }
    const inSpeaker = event.target === speakerField.current;
    // A piece may begin with any mark, and a choice with a plus.
    const mayOpen = isAtStart(event) && !isPiece && event.key !== (inSpeaker ? ":" : "+");
    const opened = mayOpen && OPENERS[event.key];
    const isAtJoint = isPiece && textField.current?.selectionEnd === 0;
    const endsName =
      event.key === "Enter" ? !isUntouched() && !holdsSentence() : event.key === ":" && !isBlank;
    if (event.key === "Escape") cancel();
    else if (inSpeaker && endsName) {
      textField.current?.focus({ preventScroll: true });
    } else if (event.key === "Enter") {
      const isInside = event.ctrlKey || event.metaKey;
      enter(isInside ? "inside" : event.shiftKey ? "stop" : "below");
    } else if (opened) type({ kind: opened, isStarred: opened === "choice" });
    else if (isAtJoint && event.key === " ") type({ gap: " " });
    else if (isAtJoint && event.key === "Backspace") type({ gap: "" });
    else return;
    event.preventDefault();
  }

  const transform = gap && `translate(${x + gap.x * zoom}px, ${y + gap.y * zoom}px) scale(${zoom})`;
  return (
    <fieldset
      ref={frame}
      className={gap ? "draft" : "draft adrift"}
      style={gap && transform ? { transform, width: gap.width } : undefined}
      aria-label={isNew ? "New row" : "Edit row"}
      onKeyDown={onKeyDown}
      onPaste={onPaste}
    >
      {typed.kind === "line" && (
        <input
          ref={speakerField}
          className="speaker"
          aria-label="Speaker"
          placeholder="Speaker (direction), or none to narrate"
          list="speakers"
          dir="auto"
          value={typed.speaker}
          readOnly={isClosing(draft)}
          onChange={({ target, nativeEvent }) => {
            const isComposed = nativeEvent instanceof InputEvent && nativeEvent.isComposing;
            if (isComposed) type({ speaker: target.value });
            else typeSpeaker(target.value);
          }}
          onCompositionEnd={({ currentTarget }) => typeSpeaker(currentTarget.value)}
        />
      )}
      {isPiece && (
        <button
          type="button"
          className="joint"
          aria-label="Space before it"
          title="Whether a space parts it from the words before"
          aria-pressed={joint !== ""}
          onClick={() => {
            type({ gap: joint ? "" : " " });
            textField.current?.focus({ preventScroll: true });
          }}
        >
          {jointOf(joint)} <span>{joint ? "after a space" : "with no space"}</span>
        </button>
      )}
      <datalist id="speakers">
        {speakers?.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <textarea
        ref={textField}
        className={typed.kind}
        aria-label="Text"
        aria-invalid={draft.error !== null}
        placeholder={PROMPTS[typed.kind]}
        dir="auto"
        spellCheck={typed.kind !== "code"}
        value={typed.text}
        readOnly={isClosing(draft)}
        onChange={({ target: { value } }) => {
          const text = isNew ? value.trimStart() : value;
          if (isPiece && isNew && text !== value) type({ gap: partGap(value).gap });
          type(text === value ? { text } : { text, isStarred: false });
        }}
      />
      {draft.error && (
        <p role="alert" className="refusal">
          {draft.error}
        </p>
      )}
      {draft.held.length > 0 && (
        <p className="muted" dir="auto">
          Waiting: {draft.held.map((it) => it.typed.text).join(" · ")}
        </p>
      )}
      <footer>
        {typed.kind === "choice" && (
          <label>
            <input
              type="checkbox"
              checked={typed.once}
              onChange={(event) => type({ once: event.target.checked })}
            />
            once
          </label>
        )}
        {isNew &&
          KINDS.map((kind) => (
            <button
              key={kind}
              type="button"
              aria-pressed={kind === typed.kind}
              onClick={() => type({ kind })}
            >
              {kind}
            </button>
          ))}
        <span>{isNew ? "↵ next · Ctrl+↵ inside" : "↵ next · Shift+↵ done · Esc cancel"}</span>
      </footer>
    </fieldset>
  );
}
