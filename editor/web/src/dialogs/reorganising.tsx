// Dialogs that rename, move and extract, and that find where a name is used.

import { api, type Operation } from "../api";
import { openModule } from "../editing/navigate";
import { perform, performAndFollow } from "../editing/perform";
import { blockOf, type Item } from "../graph/outline";
import { refresh } from "../project";
import { showDialog } from "./Dialog";
import { Form } from "./forms";
import { type Option, Picker } from "./Picker";
import { matches, optionOf } from "./pickers";

/** A section, a use, a pool, a declaration, or a row by its id. */
export interface Named {
  key: string;
  noun: string;
  name: string;
}

export function namedBy({ key, node, row }: Item): Named | null {
  if (row) return key.includes("@") ? { key, noun: "id", name: key.split("@").at(-1) ?? "" } : null;
  const hasName = ["section", "use", "pool"].includes(node.kind);
  return hasName ? { key, noun: node.kind, name: node.name } : null;
}

function askToRename(noun: string, old: string, rename: (name: string) => Promise<unknown>): void {
  showDialog(
    <Form
      title={`Rename ${noun}`}
      verb="Rename"
      questions={[{ label: "Name", value: old }]}
      submit={async ([name = old]) => name !== old && rename(name)}
    />,
  );
}

export function askForName({ key, noun, name: old }: Named): void {
  askToRename(noun, old, (name) => performAndFollow({ kind: "rename", key, name }));
}

export function askForModuleName(module: string): void {
  askToRename("module", module, async (name) => {
    const key = await perform({ kind: "renameModule", module, name });
    // In a mod, the key begins with the mod's name.
    if (key) openModule(key.slice(key.indexOf(":") + 1));
    await refresh();
  });
}

const MODULE_HINT = "a module, which is made if need be";

export function askForHome({ key, name }: Named): void {
  showDialog(
    <Form
      title={`Move ${name}`}
      verb="Move"
      questions={[{ label: "To the module", hint: MODULE_HINT }]}
      submit={([module = ""]) => performAndFollow({ kind: "moveToModule", key, module })}
    />,
  );
}

export function showUses({ key, name }: Named): void {
  const hits = api.uses(key);
  const find = async (query: string): Promise<Option[]> =>
    (await hits).map(optionOf).filter((it) => matches(`${it.label} ${it.detail}`, query));
  showDialog(
    <Picker title={`Uses of ${name}`} hint="Filter" none="Nothing uses it." find={find} />,
  );
}

export function askToExtract({ key: from, parent }: Item): void {
  const block = parent ? blockOf(parent) : [];
  const onward = block.slice(block.findIndex((it) => it.key === from));
  const find = async (query: string): Promise<Option[]> =>
    onward
      .map((row, index) => ({
        label: row.speaker ? `${row.speaker}: ${row.text}` : row.text,
        detail: index === 0 ? "this row alone" : `${index + 1} rows`,
        pick: () => askForExtractsName(from, row.key),
      }))
      .filter((it) => matches(it.label, query));
  showDialog(<Picker title="Extract from here to…" hint="The last row to take" find={find} />);
}

function askForExtractsName(from: string, to: string): void {
  async function submit([name = "", module]: string[]): Promise<void> {
    const extraction: Operation = { kind: "extract", from, to, name };
    if (!module) return void (await performAndFollow(extraction));
    const key = (await perform(extraction)) ?? "";
    await performAndFollow({ kind: "moveToModule", key, module }).catch(async (refusal) => {
      await api.undo().then(refresh);
      throw refusal;
    });
  }
  const questions = [
    { label: "Name of the new section", hint: "haggling" },
    { label: "In another module", hint: `optional: ${MODULE_HINT}`, isOptional: true },
  ];
  showDialog(<Form title="Extract" verb="Extract" questions={questions} submit={submit} />);
}
