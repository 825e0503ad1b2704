import { type ReactNode, useEffect, useRef, useState } from "react";
import { api, type Variable } from "../api";
import { useFetched } from "../useFetched";
import { adjust, beforeNextStep, step, usePlaytest } from "./playtest";

/** With more than this many, there is a field to filter them. */
const FEW = 8;
const ANONYMOUS = "npc";

export function Variables(): ReactNode {
  const pulse = usePlaytest((it) => it.pulse);
  const [query, setQuery] = useState("");
  const found = useFetched(`${pulse} ${query}`, () => api.variables(query));
  if (!found || (found.total + found.locals.length === 0 && query === "")) return null;
  const hidden = found.total - found.shown.length;
  return (
    <details className="variables" open>
      <summary>Variables{found.npc !== ANONYMOUS && <bdi> · {found.npc}</bdi>}</summary>
      <div>
        {(found.total > FEW || query !== "") && (
          <input
            type="search"
            aria-label="Filter the variables"
            placeholder="Filter"
            value={query}
            onChange={({ target }) => setQuery(target.value)}
          />
        )}
        {found.locals.map(([name, value], index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: an override's temp may share a name.
          <label key={index}>
            <span>
              <code>{name}</code>
              <small className="muted"> in this section</small>
            </span>
            <input readOnly dir="auto" title={value} value={value} />
          </label>
        ))}
        {found.shown.map((variable) => (
          <Row key={variable.name} variable={variable} />
        ))}
        {hidden > 0 && <p className="muted">Filter to find {hidden} more.</p>}
        {found.hasSet && (
          <button
            type="button"
            className="quiet"
            title="Playing from a row keeps the values that you have set"
            onClick={() => step({ kind: "forget" })}
          >
            Forget my values, and restart
          </button>
        )}
      </div>
    </details>
  );
}

function Row({ variable }: { variable: Variable }): ReactNode {
  const { name, value, isBool, isAnswer, isChanged } = variable;
  const [draft, setDraft] = useState<string | null>(null);
  const [isRefused, setIsRefused] = useState(false);
  const setting = useRef<Promise<boolean> | null>(null);

  /** Enter, leaving the field and a step may all ask for this at once. */
  function set(typed: string): Promise<boolean> {
    const send = async () => typed === value || adjust({ kind: "set", name, value: typed });
    setting.current ??= send().then((isSet) => {
      setting.current = null;
      setIsRefused(!isSet);
      if (isSet) setDraft((now) => (now === typed ? null : now));
      return isSet;
    });
    return setting.current;
  }
  function edit(typed: string | null): void {
    setDraft(typed);
    setIsRefused(false);
  }
  useEffect(() => {
    if (draft === null || isRefused) return;
    beforeNextStep(() => set(draft));
    return () => beforeNextStep(null);
  });

  return (
    <label data-changed={isChanged}>
      <span>
        <code>{name}</code>
        {isAnswer && <small className="muted"> from the game</small>}
      </span>
      <input
        {...(isBool
          ? {
              type: "checkbox",
              checked: value === "true",
              onChange: ({ target }) => set(String(target.checked)),
            }
          : {
              dir: "auto",
              title: value,
              value: draft ?? value,
              "aria-invalid": isRefused,
              onChange: ({ target }) => edit(target.value),
              onBlur: () => draft !== null && !isRefused && set(draft),
              onKeyDown: ({ key, nativeEvent }) => {
                if (nativeEvent.isComposing || draft === null) return;
                if (key === "Enter") void set(draft);
                if (key === "Escape") edit(null);
              },
            })}
      />
    </label>
  );
}
