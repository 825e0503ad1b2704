// Every command, with its keys. The keyboard, the buttons and the help sheet all read this table.

import {
  ArrowDown,
  ArrowUp,
  Braces,
  CornerDownRight,
  FilePlus,
  FileText,
  FolderInput,
  FolderPen,
  FoldVertical,
  IndentDecrease,
  IndentIncrease,
  Keyboard,
  Link,
  ListPlus,
  ListTree,
  type LucideIcon,
  MessageSquarePlus,
  Network,
  PackagePlus,
  Pencil,
  Play,
  Plus,
  Redo2,
  Scan,
  Scissors,
  Search,
  TextCursorInput,
  Trash2,
  Undo2,
  Unlink,
  ZoomIn,
  ZoomOut,
} from "lucide-react";
import type { KeyboardEvent as CanvasKey } from "react";
import { showDialog } from "../dialogs/Dialog";
import { askForModule, askForSection } from "../dialogs/forms";
import { Help } from "../dialogs/Help";
import { askForLink, askForMember, askForSearch, askWhichModule } from "../dialogs/pickers";
import {
  askForHome,
  askForModuleName,
  askForName,
  askToExtract,
  type Named,
  namedBy,
  showUses,
} from "../dialogs/reorganising";
import { focusCanvas, order, setOpen } from "../graph/canvasState";
import { isOpen, toggleFold } from "../graph/folds";
import { blockOf, holdsRows, type Item, sibling } from "../graph/outline";
import { canLink } from "../graph/Row";
import { step as playStep, usePlaytest } from "../play/playtest";
import { itemAt, reveal, select, selected, useProject } from "../project";
import { openView, playFrom, showSource, toast } from "../store";
import { addRow, editRow } from "./draft";
import type { Kind } from "./draftState";
import { chordOf } from "./keys";
import { ascend, follow, retrace, step } from "./navigate";
import { attempt, complain, perform, travel } from "./perform";

export interface Command {
  label: string;
  keys: string[];
  icon?: LucideIcon;
  /** What it would do with this selection, if anything. */
  on: (item: Item | undefined) => (() => unknown) | false | null | undefined;
}

const always = (run: () => unknown) => () => run;
const isLive = (item: Item): boolean => (item.row ?? item.node).standing !== "removed";
const hasRows = (item: Item): boolean => holdsRows(item.node) && isLive(item);

export function open(item: Item): void {
  if (item.row) editRow(item);
  else if (item.node.opens) openView(item.node.opens);
  else if (item.node.kind === "pool") askForMember(item.node);
  else if (item.node.kind === "section") naming(askForName)(item)?.();
}

const naming = (ask: (named: Named) => void) => (item: Item | undefined) => {
  const named = item && namedBy(item);
  return named && (() => ask(named));
};

const isOwn = (item: Item): boolean => (item.row ?? item.node).standing === "own";

const adding = (kind: Kind, inside = false): Command["on"] => {
  return (item = itemAt(useProject.getState().shown?.graph.nodes[0]?.key ?? null)) =>
    item && hasRows(item) && (() => addRow(item, kind, item.row && !inside ? "after" : "end"));
};

const moving = (by: 1 | -1): Command["on"] => {
  return (item) => {
    const kind = by < 0 ? "before" : "after";
    if (item && !item.row) return movingSection(item, by, kind);
    const other = item && sibling(item, by);
    return other && (() => attempt({ kind: "move", key: item.key, to: { kind, key: other.key } }));
  };
};

/** Its card stays where it is, so a toast says what happened. */
function movingSection({ key, node }: Item, by: 1 | -1, kind: "before" | "after") {
  const sections = useProject.getState().shown?.graph.nodes.filter((it) => it.kind === "section");
  const other = sections?.[sections.findIndex((it) => it.key === key) + by];
  if (!other || node.kind !== "section" || node.standing !== "own") return null;
  const say = () => toast(`${node.name} now comes ${kind} ${other.name} in ${node.file}.`);
  return () => perform({ kind: "move", key, to: { kind, key: other.key } }).then(say, complain);
}

async function remove(item: Item): Promise<void> {
  const near = sibling(item, 1) ?? sibling(item, -1) ?? item.parent;
  await perform({ kind: "delete", key: item.key });
  // An inherited row stays in sight, struck through.
  const next = itemAt(item.key) ?? itemAt(near?.key ?? null);
  if (next) reveal(next.key);
}

function foldAll(): void {
  const cards = useProject.getState().shown?.graph.nodes.map((it) => it.key) ?? [];
  setOpen(cards, !cards.some(isOpen));
}

const ANYWHERE = {
  search: { label: "Search", keys: ["Ctrl+K"], icon: Search, on: always(askForSearch) },
  undo: { label: "Undo", keys: ["Ctrl+Z"], icon: Undo2, on: always(() => travel("undo")) },
  redo: {
    label: "Redo",
    keys: ["Ctrl+Shift+Z", "Ctrl+Y"],
    icon: Redo2,
    on: always(() => travel("redo")),
  },
  graph: { label: "Go to the graph", keys: ["Ctrl+G"], on: always(focusCanvas) },
  help: { label: "Keys", keys: ["?"], icon: Keyboard, on: always(() => showDialog(<Help />)) },
} satisfies Record<string, Command>;

const MOVING = {
  down: { label: "Next row", keys: ["↓"], on: (it) => () => step(it, 1) },
  up: { label: "Row before", keys: ["↑"], on: (it) => () => step(it, -1) },
  nextCard: { label: "Next card", keys: ["PageDown"], on: (it) => () => step(it, 1, true) },
  lastCard: { label: "Card before", keys: ["PageUp"], on: (it) => () => step(it, -1, true) },
  follow: { label: "Follow the link", keys: ["→"], on: (it) => it && (() => follow(it)) },
  retrace: { label: "Go back along a link", keys: ["←"], on: (it) => it && (() => retrace(it)) },
  ascend: {
    label: "Select nothing, then leave the used module",
    keys: ["Escape"],
    on: (it) => (it ? () => select(null) : ascend),
  },
  restart: {
    label: "Restart the playtest",
    keys: ["R"],
    on: () => !!usePlaytest.getState().state?.at && (() => playStep({ kind: "restart" })),
  },
  fold: {
    label: "Fold or unfold the card, or a block in a long one",
    keys: ["Space"],
    on: (it) => it && (() => toggleFold(it)),
  },
  foldAll: {
    label: "Fold or unfold all",
    keys: ["Shift+Space"],
    icon: FoldVertical,
    on: always(foldAll),
  },
  fit: { label: "Show everything", keys: ["F"], icon: Scan, on: always(() => order("fit")) },
  zoomIn: { label: "Zoom in", keys: ["+", "="], icon: ZoomIn, on: always(() => order("zoomIn")) },
  zoomOut: { label: "Zoom out", keys: ["-"], icon: ZoomOut, on: always(() => order("zoomOut")) },
  tidy: { label: "Tidy", keys: ["Shift+T"], icon: Network, on: always(() => order("tidy")) },
  source: {
    label: "Show in the text",
    keys: ["T"],
    icon: FileText,
    on: (it) => {
      const at = it?.row ?? it?.node;
      return at && (() => showSource({ file: at.file, line: at.line }));
    },
  },
  play: {
    label: "Play from here",
    keys: ["P"],
    icon: Play,
    on: (it) =>
      it && !["onEnd", "pool"].includes(it.node.kind) && isLive(it) && (() => playFrom(it.key)),
  },
} satisfies Record<string, Command>;

const WRITING = {
  open: {
    label: "Edit, rename or open",
    keys: ["Enter", "F2"],
    icon: Pencil,
    on: (it) => it && isLive(it) && (() => open(it)),
  },
  line: { label: "Add a line", keys: ["A"], icon: MessageSquarePlus, on: adding("line") },
  reply: {
    label: "Add a line inside",
    keys: ["Shift+A"],
    icon: CornerDownRight,
    on: adding("line", true),
  },
  choice: { label: "Add a choice", keys: ["C", "*"], icon: ListPlus, on: adding("choice") },
  code: { label: "Add code", keys: ["/"], icon: Braces, on: adding("code") },
  condition: {
    label: "Edit the condition",
    keys: ["I"],
    on: (it) => it && (() => document.querySelector<HTMLElement>(".inspector input")?.focus()),
  },
  link: {
    label: "Link",
    keys: ["L"],
    icon: Link,
    on: (it) => it && (it.row ? canLink(it.row) : hasRows(it)) && (() => askForLink(it.key)),
  },
  unlink: {
    label: "Unlink",
    keys: ["Shift+L"],
    icon: Unlink,
    on: (it) => !!it?.row?.target && (() => attempt({ kind: "unlink", key: it.key })),
  },
  raise: { label: "Move up", keys: ["Alt+↑"], icon: ArrowUp, on: moving(-1) },
  lower: { label: "Move down", keys: ["Alt+↓"], icon: ArrowDown, on: moving(1) },
  indent: {
    label: "Move into the row above",
    keys: ["Shift+→", "]"],
    icon: IndentIncrease,
    on: (it) => {
      const above = it?.row && itemAt(sibling(it, -1)?.key ?? null);
      if (!above) return null;
      const last = blockOf(above).at(-1);
      const to = { kind: last ? "after" : "start", key: (last ?? above).key } as const;
      return () => attempt({ kind: "move", key: it.key, to });
    },
  },
  outdent: {
    label: "Move out of its block",
    keys: ["Shift+←", "["],
    icon: IndentDecrease,
    on: (it) => {
      const key = it?.parent?.row?.key;
      return !!key && (() => attempt({ kind: "move", key: it.key, to: { kind: "after", key } }));
    },
  },
  delete: {
    label: "Delete",
    keys: ["Delete", "Backspace"],
    icon: Trash2,
    on: (it) =>
      it &&
      !["outside", "pool"].includes(it.node.kind) &&
      isLive(it) &&
      (() => remove(it).catch(complain)),
  },
  revert: {
    label: "Revert its overrides",
    keys: ["Alt+R"],
    on: (it) =>
      it &&
      (it.row ?? it.node).layers.some((layer) => layer.revertible) &&
      (() => attempt({ kind: "revert", key: it.key })),
  },
  section: { label: "New section", keys: ["S"], icon: Plus, on: always(() => askForSection()) },
  use: { label: "Use a module", keys: ["U"], icon: PackagePlus, on: always(askWhichModule) },
  module: { label: "New module", keys: ["M"], icon: FilePlus, on: always(askForModule) },
} satisfies Record<string, Command>;

const REORGANISING = {
  rename: {
    label: "Rename it, or a row’s id",
    keys: ["N"],
    icon: TextCursorInput,
    on: (it) => it && isOwn(it) && naming(askForName)(it),
  },
  uses: { label: "Find what names it", keys: ["Shift+F"], icon: ListTree, on: naming(showUses) },
  rehome: {
    label: "Move to another module",
    keys: ["Shift+M"],
    icon: FolderInput,
    on: (it) => it && !it.row && it.node.kind === "section" && isOwn(it) && naming(askForHome)(it),
  },
  extract: {
    label: "Extract into a section",
    keys: ["X"],
    icon: Scissors,
    on: (it) => it?.row && isOwn(it) && (() => askToExtract(it)),
  },
  renameModule: {
    label: "Rename this module",
    keys: ["Shift+N"],
    icon: FolderPen,
    on: () => {
      const { shown, info } = useProject.getState();
      return shown && !info?.isLone && (() => askForModuleName(shown.graph.module));
    },
  },
} satisfies Record<string, Command>;

export const GROUPS: Record<string, Record<string, Command>> = {
  "Moving about": MOVING,
  Writing: WRITING,
  Reorganising: REORGANISING,
  Anywhere: ANYWHERE,
};

export const COMMANDS = { ...ANYWHERE, ...MOVING, ...WRITING, ...REORGANISING };
export type CommandId = keyof typeof COMMANDS;

function dispatch(commands: Command[], event: KeyboardEvent | CanvasKey): void {
  const chord = chordOf(event);
  const run = commands.find((it) => it.keys.includes(chord))?.on(selected());
  if (!run) return;
  event.preventDefault();
  run();
}

export function onCanvasKey(event: CanvasKey): void {
  dispatch(Object.values({ ...MOVING, ...WRITING, ...REORGANISING }), event);
}

export function onPageKey(event: KeyboardEvent): void {
  const within = (what: string) => event.target instanceof Element && event.target.closest(what);
  if (event.defaultPrevented || within("dialog")) return;
  // A field has its own undo, and its own use for "?".
  const isTyping = within("input:not([type=checkbox]), textarea, [contenteditable]");
  dispatch(isTyping ? [ANYWHERE.search, ANYWHERE.graph] : Object.values(ANYWHERE), event);
}
