import { type ReactNode, useState } from "react";
import { api, type Variable } from "../api";
import { useFetched } from "../useFetched";
import { adjust, usePlaytest } from "./playtest";

/** With more than this many, there is a field to filter them. */
const FEW = 8;

export function Variables(): ReactNode {
  const pulse = usePlaytest((it) => it.pulse);
  const [query, setQuery] = useState("");
  const found = useFetched(`${pulse} ${query}`, () => api.variables(query));
  if (!found || (found.total === 0 && query === "")) return null;
  const hidden = found.total - found.shown.length;
  return (
    <details className="variables" open>
      <summary>Variables</summary>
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
        {found.shown.map((variable) => (
          <Row key={variable.name} variable={variable} />
        ))}
        {hidden > 0 && <p className="muted">Filter to find {hidden} more.</p>}
      </div>
    </details>
  );
}

function Row({ variable: { name, value, isBool, isChanged } }: { variable: Variable }): ReactNode {
  const [draft, setDraft] = useState<string | null>(null);
  async function set(typed: string): Promise<void> {
    if (typed !== value) await adjust({ kind: "set", name, value: typed });
    setDraft(null);
  }
  return (
    <label data-changed={isChanged}>
      <code title={name}>{name}</code>
      <input
        {...(isBool
          ? {
              type: "checkbox",
              checked: value === "true",
              onChange: ({ target }) => set(String(target.checked)),
            }
          : {
              dir: "auto",
              value: draft ?? value,
              onChange: ({ target }) => setDraft(target.value),
              onBlur: () => draft !== null && set(draft),
              onKeyDown: ({ key, nativeEvent }) => {
                if (nativeEvent.isComposing || draft === null) return;
                if (key === "Enter") void set(draft);
                if (key === "Escape") setDraft(null);
              },
            })}
      />
    </label>
  );
}
