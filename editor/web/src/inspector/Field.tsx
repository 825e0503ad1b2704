import { type ReactNode, useEffect, useRef } from "react";
import type { View } from "../api";
import { isComposing } from "../editing/keys";
import { focusCanvas } from "../graph/canvasState";
import { viewKey } from "../project";
import { keep, release, unsaved, useOnShow, useUnsaved, type Way } from "../unsaved/ledger";
import { type Saving, save } from "./saving";

/** What a field belongs to: a card or row, or with no key the module. */
export interface Owner {
  view: View;
  key: string | null;
  which: string | null;
  name: string;
}

interface Props extends Saving {
  of: Owner;
  label: string;
  hidesLabel?: boolean;
  value: string | null;
  hint?: string;
  /** Prose may have several rows. */
  isProse?: boolean;
  /** Whether code too is shown whole, on as many rows as it needs. */
  wraps?: boolean;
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
  /** Enter leads back to the graph only if the writer came from there by a key. */
  const wasClicked = useRef(false);
  const frame = useRef<HTMLDivElement>(null);
  useOnShow(id, frame);

  function hold(words: string): void {
    const { view, key, which } = of;
    const typing = unsaved(id)?.way;
    const way: Way =
      typing?.kind === "field" ? typing : { kind: "field", view, key, over: value, which };
    keep(id, { where: `${label}, of ${of.name}`, words, reason: null, way });
  }

  const commit = (isAsked = false): Promise<void> => save(id, latest.current, isAsked);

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
        onChange={({ target }) => hold(target.value)}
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
