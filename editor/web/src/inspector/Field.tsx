import { type ReactNode, useEffect, useRef } from "react";
import { messageOf, type View } from "../api";
import { isComposing } from "../editing/keys";
import { focusCanvas } from "../graph/canvasState";
import { viewKey } from "../project";
import {
  explain,
  keep,
  meanwhile,
  release,
  unsaved,
  useOnShow,
  useUnsaved,
} from "../unsaved/ledger";

/** What a field belongs to: a card or row, or with no key the module. */
export interface Owner {
  view: View;
  key: string | null;
  name: string;
}

interface Props {
  of: Owner;
  label: string;
  hidesLabel?: boolean;
  value: string | null;
  hint?: string;
  /** Prose may have several rows. */
  isProse?: boolean;
  /** Whether code too is shown whole, on as many rows as it needs. */
  wraps?: boolean;
  /** Whether the caret stays after Enter, for the next to be typed. */
  repeats?: boolean;
  save: (text: string | null) => Promise<unknown>;
}

/** Saves on Enter or on leaving. Until that succeeds, its words are in the ledger. */
export function Field(props: Props): ReactNode {
  const id = JSON.stringify([viewKey(props.of.view), props.of.key, props.label]);
  return <Input key={id} id={id} {...props} />;
}

function Input(props: Props & { id: string }): ReactNode {
  const { id, of, label, value, isProse } = props;
  const entry = useUnsaved((state) => state.all.get(id));
  const latest = useRef(props);
  latest.current = props;
  const saving = useRef(Promise.resolve());
  /** Enter leads back to the graph only if the writer came from there by a key. */
  const wasClicked = useRef(false);
  const frame = useRef<HTMLDivElement>(null);
  useOnShow(id, frame);

  function hold(words: string, over: string | null, reason: string | null = null): void {
    const way = { kind: "field", view: of.view, key: of.key, over } as const;
    keep(id, { where: `${label}, of ${of.name}`, words, reason, way });
  }

  async function send(isAsked: boolean): Promise<void> {
    const sent = unsaved(id);
    // After a refusal it takes a change or Enter, since the reason may be a question.
    if (sent?.way.kind !== "field" || (sent.reason && !isAsked)) return;
    const { value, save } = latest.current;
    const text = sent.words.trim() || null;
    if (text === value) return release(id);
    if (sent.way.over !== value) return hold(sent.words, value, meanwhile(value));
    try {
      await save(text);
    } catch (refusal) {
      if (unsaved(id)?.words === sent.words) explain(id, messageOf(refusal));
      return;
    }
    const words = unsaved(id)?.words ?? sent.words;
    if (words === sent.words) release(id);
    else if (props.repeats) hold(words.replace(sent.words, ""), null);
    else hold(words, latest.current.value);
  }

  function commit(isAsked = false): Promise<void> {
    saving.current = saving.current.then(() => send(isAsked));
    return saving.current;
  }

  // biome-ignore lint/correctness/useExhaustiveDependencies: a field that goes is left, but gets no blur.
  useEffect(() => () => void commit(), []);

  const Control = isProse || props.wraps ? "textarea" : "input";
  return (
    <div ref={frame} className="field">
      {!props.hidesLabel && <span aria-hidden="true">{label}</span>}
      <Control
        id={id}
        className={isProse ? undefined : "code"}
        aria-label={label}
        aria-invalid={Boolean(entry?.reason)}
        dir={isProse ? "auto" : "ltr"}
        spellCheck={isProse ?? false}
        placeholder={props.hint}
        title={value ?? undefined}
        value={entry?.words ?? value ?? ""}
        onChange={({ target }) =>
          hold(target.value, entry?.way.kind === "field" ? entry.way.over : value)
        }
        onMouseDown={() => {
          wasClicked.current = true;
        }}
        onBlur={() => {
          if (!document.hasFocus()) return;
          wasClicked.current = false;
          void commit();
        }}
        onKeyDown={(event) => {
          if (isComposing(event)) return;
          if (event.key === "Escape") {
            release(id);
            focusCanvas();
          } else if (event.key === "Enter" && !(isProse && event.shiftKey)) {
            event.preventDefault();
            const stays = props.repeats || wasClicked.current;
            void commit(true).then(() => {
              const focus = document.activeElement;
              const isStillHere = focus?.id === id || focus === document.body;
              if (isStillHere && !unsaved(id) && !stays) focusCanvas();
            });
          }
        }}
      />
      {entry?.reason && (
        <p role="alert" className="refusal">
          {entry.reason}
        </p>
      )}
    </div>
  );
}
