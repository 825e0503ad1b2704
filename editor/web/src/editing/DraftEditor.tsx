import { useViewport } from "@xyflow/react";
import { type KeyboardEvent, type ReactNode, useEffect, useLayoutEffect, useRef } from "react";
import { focusCanvas } from "../graph/canvasState";
import type { Box } from "../graph/geometry/box";
import { useProject } from "../project";
import { cancel, type Draft, enter, finish, isClosing, type Kind, type, useDraft } from "./draft";
import { isComposing } from "./keys";

const KINDS: Kind[] = ["line", "choice", "code"];
const OPENERS: Record<string, Kind> = { "*": "choice", "/": "code", ":": "line" };
const PROMPTS = { line: "What is said", choice: "What the player picks", code: "set gold += 1" };

/** Floats over the gap that a card leaves for it, or at the canvas's foot if that gap is gone. */
export function DraftEditor({ gap }: { gap: Box | null }): ReactNode {
  const draft = useDraft((state) => state.draft);
  return draft && <Fields draft={draft} gap={gap} />;
}

function Fields({ draft, gap }: { draft: Draft; gap: Box | null }): ReactNode {
  const { x, y, zoom } = useViewport();
  const speakers = useProject((state) => state.shown?.graph.speakers);
  const frame = useRef<HTMLFieldSetElement>(null);
  const speakerField = useRef<HTMLInputElement>(null);
  const textField = useRef<HTMLTextAreaElement>(null);
  const { typed, turn } = draft;
  const isNew = draft.place.kind !== "over";

  // biome-ignore lint/correctness/useExhaustiveDependencies: only a new row or kind moves the caret.
  useLayoutEffect(() => {
    const field = (isNew && typed.text === "" && speakerField.current) || textField.current;
    field?.focus({ preventScroll: true });
    field?.setSelectionRange(field === textField.current ? typed.text.length : 0, 1e9);
  }, [turn, typed.kind]);

  useEffect(() => {
    const element = frame.current;
    if (!element) return;
    const observer = new ResizeObserver(() => useDraft.setState({ height: element.offsetHeight }));
    observer.observe(element);
    // Not on blur: a look at another window must not save half a sentence.
    const clicked = ({ target }: MouseEvent): void => {
      if (target instanceof Element && target.isConnected && !element.contains(target)) {
        void finish();
      }
    };
    addEventListener("click", clicked, true);
    return () => {
      observer.disconnect();
      removeEventListener("click", clicked, true);
    };
  }, []);

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event) || event.target instanceof HTMLButtonElement) {
      if (event.key !== "Escape" || isComposing(event)) return;
    }
    const inSpeaker = event.target === speakerField.current;
    const field = speakerField.current;
    const isUntouched = field?.selectionStart === 0 && field.selectionEnd === field.value.length;
    const atStart = isNew && typed.text === "" && (inSpeaker ? isUntouched : typed.kind !== "line");
    const opened = atStart ? OPENERS[event.key] : undefined;
    if (event.key === "Escape") {
      cancel();
      focusCanvas();
    } else if (inSpeaker && (event.key === ":" || (event.key === "Enter" && !isUntouched))) {
      textField.current?.focus({ preventScroll: true });
    } else if (event.key === "Enter") {
      const isInside = event.ctrlKey || event.metaKey;
      enter(isInside ? "inside" : isNew || event.shiftKey ? "below" : "stop");
    } else if (opened) type({ kind: opened });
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
    >
      {typed.kind === "line" && (
        <input
          ref={speakerField}
          className="speaker"
          aria-label="Speaker"
          placeholder="Speaker, or none to narrate"
          list="speakers"
          dir="auto"
          value={typed.speaker}
          readOnly={isClosing(draft)}
          onChange={(event) => type({ speaker: event.target.value })}
        />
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
        onChange={({ target }) => type({ text: isNew ? target.value.trimStart() : target.value })}
      />
      {draft.error && (
        <p role="alert" className="refusal">
          {draft.error}
        </p>
      )}
      {draft.held.length > 0 && (
        <p className="muted" dir="auto">
          Waiting: {draft.held.map((it) => it.text).join(" · ")}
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
        <span>{isNew ? "↵ next · Ctrl+↵ inside" : "↵ save · Esc cancel"}</span>
      </footer>
    </fieldset>
  );
}
