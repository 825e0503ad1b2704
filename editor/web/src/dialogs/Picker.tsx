import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { isComposing } from "../editing/keys";
import { complain } from "../editing/perform";
import { closeDialog, Dialog } from "./Dialog";

const MOST_OPTIONS = 100;

export interface Option {
  label: string;
  detail: string;
  pick: () => unknown;
}

interface Props {
  title: string;
  hint: string;
  /** What to say if there is nothing to pick at all. */
  none?: string;
  find: (query: string) => Promise<Option[]>;
  children?: ReactNode;
}

/** A field over a list that follows it. */
export function Picker({ title, hint, none, find, children }: Props): ReactNode {
  const [query, setQuery] = useState("");
  const [found, setFound] = useState<Option[]>();
  const options = found?.slice(0, MOST_OPTIONS) ?? [];
  const [active, setActive] = useState(0);
  const latest = useRef<Promise<Option[]>>(null);

  useEffect(() => {
    const asked = find(query.trim()).catch((error) => complain(error) ?? []);
    latest.current = asked;
    void asked.then((all) => {
      if (latest.current === asked) setFound(all);
    });
  }, [query, find]);

  useEffect(() => {
    document.getElementById(`option-${active}`)?.scrollIntoView({ block: "nearest" });
  }, [active]);

  function pick(option: Option | undefined): void {
    if (!option) return;
    closeDialog();
    option.pick();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    // Enter can come before the list has caught up with the field.
    if (event.key === "Enter") void latest.current?.then((all) => pick(all[active]));
    else if (event.key === "ArrowDown")
      setActive(Math.max(0, Math.min(active + 1, options.length - 1)));
    else if (event.key === "ArrowUp") setActive(Math.max(active - 1, 0));
    else return;
    event.preventDefault();
  }

  return (
    <Dialog title={title}>
      <div className="picker">
        <input
          role="combobox"
          aria-label={hint}
          aria-expanded
          aria-controls="options"
          aria-activedescendant={`option-${active}`}
          placeholder={hint}
          dir="auto"
          value={query}
          onChange={(event) => {
            setQuery(event.target.value);
            setActive(0);
          }}
          onKeyDown={onKeyDown}
        />
        {children}
      </div>
      <div id="options" role="listbox" aria-label={title}>
        {options.map((option, index) => (
          // biome-ignore lint/a11y: the field holds the focus, and takes the keys.
          <div
            // biome-ignore lint/suspicious/noArrayIndexKey: an option has no state.
            key={index}
            id={`option-${index}`}
            role="option"
            aria-selected={index === active}
            onClick={() => pick(option)}
          >
            <bdi>{option.label}</bdi>
            <bdi className="muted">{option.detail}</bdi>
          </div>
        ))}
      </div>
      {found?.length === 0 && <p className="muted">{query ? "Nothing matches." : none}</p>}
      {found && found.length > MOST_OPTIONS && (
        <p className="muted">There are more. Type to narrow the list.</p>
      )}
    </Dialog>
  );
}
