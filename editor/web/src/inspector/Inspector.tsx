import { type ReactNode, useRef } from "react";
import type { Graph, Odds, OnceMark, OncePer, Statement } from "../api";
import { CommandButton } from "../editing/CommandButton";
import type { CommandId } from "../editing/commands";
import { attempt } from "../editing/perform";
import { whichIs } from "../editing/twins";
import type { Item } from "../graph/outline";
import type { Shown } from "../project";
import { useEditor } from "../store";
import { Declared } from "./Declared";
import { Field } from "./Field";
import { Layers } from "./Layers";

const FOR_ROWS: CommandId[] = [
  "line",
  "choice",
  "code",
  "reply",
  "raise",
  "lower",
  "outdent",
  "indent",
  "extract",
];
const FOR_ALL: CommandId[] = ["play", "open", "link", "unlink", "source", "delete"];
const FOR_NAMES: CommandId[] = ["rename", "uses"];
const FOR_CARDS: CommandId[] = ["raise", "lower", "rehome"];
const NEVER_REPEATED: Statement["kind"][] = ["elseIf", "else", "menu", "offer", "invalid"];
const ODDS: [Odds, label: string, unset: string][] = [
  ["priority", "Priority", "0"],
  ["cooldown", "Cooldown", "0"],
  ["weight", "Weight", "1"],
];
const PERS: OncePer[] = ["talk", "npc", "player", "game"];
const TITLES: Record<string, string> = { elseIf: "else if", onEnd: "on end", use: "used module" };

export function Inspector({ shown }: { shown: Shown }): ReactNode {
  const selection = useEditor((state) => state.selection);
  const last = useRef<{ item: Item; on: Shown }>(undefined);
  // If another program takes the row away, its fields stay while they are being typed in.
  const isTyping = document.activeElement?.closest(".inspector .field");
  const kept = isTyping && last.current?.item.key === selection ? last.current : undefined;
  const item = shown.items.get(selection ?? "");
  const details = item ? { item, on: shown } : kept;
  last.current = details;
  return (
    <section className="inspector" aria-label="Inspector">
      {details ? (
        <Details key={details.item.key} {...details} />
      ) : (
        <Declarations graph={shown.graph} />
      )}
    </section>
  );
}

function Details({ item, on }: { item: Item; on: Shown }): ReactNode {
  const { key, node, row } = item;
  const subject = row ?? node;
  const isLive = subject.standing !== "removed";
  const takesMarks = isLive && (row !== null || node.kind === "section");
  const mayBePicked = row ? item.parent?.row?.kind === "pick" : node.kind === "section";
  const name = `“${row ? row.text : node.name}” in ${subject.file}`;
  const owner = { view: on.graph.view, key, which: whichIs(key, on), name };
  const holding = (part: (it: Item) => string | null) => ({
    of: owner,
    value: part(item),
    read({ items }: Shown) {
      const now = items.get(key);
      return now && part(now);
    },
  });
  return (
    <>
      <h2>
        {TITLES[subject.kind] ?? subject.kind}{" "}
        <bdi className="muted">{row ? row.text : node.name}</bdi>
      </h2>
      <div className="actions" role="toolbar" aria-label="Selection">
        {[...FOR_ALL, ...FOR_NAMES, ...(row ? FOR_ROWS : FOR_CARDS)].map((id) => (
          <CommandButton key={id} id={id} item={item} />
        ))}
      </div>
      {takesMarks && (
        <Field
          label="Only if"
          hint="always"
          {...holding((it) => (it.row ?? it.node).condition)}
          edit={(condition) => ({ kind: "setCondition", key, condition })}
        />
      )}
      {isLive && row?.kind === "line" && (
        <Field
          label="Direction"
          hint="none"
          {...holding((it) => it.row?.direction ?? null)}
          edit={(direction) => ({ kind: "setDirection", key, direction })}
        />
      )}
      {isLive && row?.kind === "choice" && (
        <Field
          label="Disabled unless"
          {...holding((it) => it.row?.needs ?? null)}
          edit={(needs) => ({ kind: "setNeeds", key, needs })}
        />
      )}
      {isLive && row && !NEVER_REPEATED.includes(row.kind) && (
        <Field
          label="For each"
          hint="item in bag"
          {...holding((it) => it.row?.each ?? null)}
          edit={(each) => ({ kind: "setEach", key, each })}
        />
      )}
      {takesMarks && <Once item={item} />}
      {isLive && !row && node.kind === "section" && (
        <Field
          label="In the pools"
          hint="none"
          {...holding((it) => it.node.pools.join(", ") || null)}
          edit={(pools) => ({ kind: "setPools", key, pools })}
        />
      )}
      {isLive && mayBePicked && (
        <div className="odds">
          {ODDS.map(([odds, label, unset]) => (
            <Field
              key={odds}
              label={label}
              hint={unset}
              {...holding((it) => numberOf(odds, it))}
              edit={(number) => ({ kind: "setOdds", key, odds, number })}
            />
          ))}
        </div>
      )}
      {isLive && !row && (node.kind === "use" || node.kind === "section") && (
        <Field
          label={node.kind === "use" ? "Arguments" : "Parameters"}
          {...holding((it) => it.node.parameters)}
          edit={(text) => ({ kind: "setText", key, text: text ?? "" })}
        />
      )}
      {isLive && !row && node.kind === "section" && (
        <Field
          label="Gives a value of type"
          hint="none"
          {...holding((it) => it.node.gives)}
          edit={(gives) => ({ kind: "setGives", key, gives })}
        />
      )}
      {takesMarks && (
        <Field
          label="Note for translators and actors"
          isProse
          hint="Shift+Enter starts another row"
          {...holding((it) => (it.row ?? it.node).note)}
          edit={(note) => ({ kind: "setNote", key, note })}
        />
      )}
      <Layers title="Overrides" layers={subject.layers} />
    </>
  );
}

const numberOf = (odds: Odds, { row, node }: Item): string | null =>
  (row ?? node).flags.find((it) => it.startsWith(`${odds} `))?.slice(odds.length + 1) ?? null;

function Once({ item: { key, row, node } }: { item: Item }): ReactNode {
  const { once } = row ?? node;
  const set = (mark: OnceMark | null): void => attempt({ kind: "setOnce", key, once: mark });
  return (
    <div className="once-mark">
      <label>
        <input
          type="checkbox"
          checked={once !== null}
          onChange={() => set(once ? null : { shown: false, per: null })}
        />
        Once
      </label>
      {once && (
        <select
          aria-label="How often"
          value={once.per ?? ""}
          onChange={({ target }) =>
            set({ ...once, per: PERS.find((it) => it === target.value) ?? null })
          }
        >
          <option value="">in all</option>
          {PERS.map((per) => (
            <option key={per} value={per}>
              per {per}
            </option>
          ))}
        </select>
      )}
      {once && row?.kind === "choice" && (
        <label title="Spent as soon as a menu shows it">
          <input
            type="checkbox"
            checked={once.shown}
            onChange={() => set({ ...once, shown: !once.shown })}
          />
          shown
        </label>
      )}
    </div>
  );
}

const MOST_DECLARATIONS = 200;

function Declarations({ graph }: { graph: Graph }): ReactNode {
  const { declarations, strays, view } = graph;
  const owner = { view, key: null, which: null, name: graph.file };
  return (
    <>
      <h2>
        Declarations <bdi className="muted">{graph.module}</bdi>
      </h2>
      {declarations.slice(0, MOST_DECLARATIONS).map((it) => (
        <Declared key={`${graph.module} ${it.keyword} ${it.name}`} of={it}>
          <Field
            of={owner}
            label={`${it.keyword} ${it.name}`}
            hidesLabel
            wraps
            value={it.text}
            read={(on) => on.graph.declarations.find(({ key }) => key === it.key)?.text}
            edit={(text) =>
              text ? { kind: "setText", key: it.key, text } : { kind: "delete", key: it.key }
            }
          />
        </Declared>
      ))}
      {declarations.length > MOST_DECLARATIONS && (
        <p className="muted">The rest are in the text.</p>
      )}
      {view.path.length === 0 && (
        <Field
          of={owner}
          label="New declaration"
          hidesLabel
          repeats
          hint="Add one: global gold = 5"
          value={null}
          read={() => null}
          edit={(code) => ({ kind: "addDeclaration", code: code ?? "" })}
        />
      )}
      <Layers title="Overrides whose target is gone" layers={strays} />
    </>
  );
}
