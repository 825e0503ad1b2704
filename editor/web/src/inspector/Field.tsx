import { type ReactNode, useRef, useState } from "react";
import { messageOf } from "../api";
import { isComposing } from "../editing/keys";
import { focusCanvas } from "../graph/canvasState";
import { toast } from "../store";

interface Props {
  label: string;
  hidesLabel?: boolean;
  value: string | null;
  hint?: string;
  isProse?: boolean;
  save: (text: string | null) => Promise<unknown>;
}

/** Saves on Enter or on leaving. What is typed outlasts a refresh and a refusal. */
export function Field({ label, hidesLabel, value, hint, isProse, save }: Props): ReactNode {
  const [typed, setTyped] = useState<{ text: string; over: string | null } | null>(null);
  const [error, setError] = useState<string | null>(null);
  const input = useRef<HTMLInputElement>(null);
  const isSettled = useRef(true);

  async function commit(): Promise<boolean> {
    if (!typed || isSettled.current) return !typed;
    if (typed.over !== value) {
      setTyped({ ...typed, over: value });
      setError(`Meanwhile this became “${value ?? ""}”. Enter replaces that; Escape keeps it.`);
      return false;
    }
    isSettled.current = true;
    try {
      const text = typed.text.trim() || null;
      if (text !== value) await save(text);
      setTyped((now) => (now === typed ? null : now));
      setError(null);
      return true;
    } catch (refusal) {
      isSettled.current = false;
      if (input.current) setError(messageOf(refusal));
      else toast(`“${typed.text}” was not saved. ${messageOf(refusal)}`, "error");
      return false;
    }
  }

  return (
    <div className="field">
      {!hidesLabel && <span aria-hidden="true">{label}</span>}
      <input
        ref={input}
        className={isProse ? undefined : "code"}
        aria-label={label}
        aria-invalid={error !== null}
        dir={isProse ? "auto" : "ltr"}
        spellCheck={isProse ?? false}
        placeholder={hint}
        title={value ?? undefined}
        value={typed?.text ?? value ?? ""}
        onChange={({ target }) => {
          isSettled.current = false;
          setTyped({ text: target.value, over: typed ? typed.over : value });
        }}
        onBlur={() => document.hasFocus() && !error && commit()}
        onKeyDown={(event) => {
          if (isComposing(event)) return;
          if (event.key === "Enter") void commit().then((isSaved) => isSaved && focusCanvas());
          if (event.key !== "Escape") return;
          isSettled.current = true;
          setTyped(null);
          setError(null);
          focusCanvas();
        }}
      />
      {error && (
        <p role="alert" className="refusal">
          {error}
        </p>
      )}
    </div>
  );
}
