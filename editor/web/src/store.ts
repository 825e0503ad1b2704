// What the panes share. Read it with `useEditor(selector)`, and change it with the functions below.
// Statements go by their keys in the graph, which are the runtime's names: `tib.shop@pitch`.

import { create } from "zustand";
import type { View } from "./api/types";

/** A row of a script. `line` counts from 1. */
export interface SourcePlace {
  file: string;
  line: number;
}

export interface Mark {
  severity: "error" | "warning";
  message: string;
  /** Whether the scripts have changed since it was found. */
  isOutdated: boolean;
  /** Runs when the mark is clicked. */
  replay?: () => void;
}

export interface Toast {
  id: number;
  kind: "info" | "error";
  message: string;
}

export type Pane = "play" | "text" | "findings";

export interface EditorState {
  /** Null until the project has loaded, and while it has no module. */
  view: View | null;
  /** The pulse's count of changes, which is not a graph's revision. Fetch again when it moves. */
  revision: number;
  connected: boolean;
  /** The row that is selected in the graph. */
  selection: string | null;
  /** Where the text pane should be: the selected row, or else the top of the view's file. */
  source: (SourcePlace & { takesKeys?: true }) | null;
  /** Where the text pane's cursor was last put, for the graph to follow. */
  cursor: SourcePlace | null;
  /** The statement that the playtest is at. */
  lit: string | null;
  /** The statements, by key, that have been reached. Null hides coverage. */
  covered: ReadonlySet<string> | null;
  /** Findings, by key. */
  findings: ReadonlyMap<string, Mark[]>;
  /** A new object for each "play from here". `target` is a place where a talk can start. */
  playRequest: { target: string } | null;
  pane: Pane;
  toasts: Toast[];
}

export const useEditor = create<EditorState>(() => ({
  view: null,
  revision: 0,
  connected: true,
  selection: null,
  source: null,
  cursor: null,
  lit: null,
  covered: null,
  findings: new Map(),
  playRequest: null,
  pane: "play",
  toasts: [],
}));

const set = useEditor.setState;

export const openView = (view: View): void => set({ view, selection: null });
export const showPane = (pane: Pane): void => set({ pane });
export const setCursor = (cursor: SourcePlace): void => set({ cursor });
export const setRevision = (revision: number): void => set({ revision });
export const setConnected = (connected: boolean): void => set({ connected });
export const setLit = (lit: string | null): void => set({ lit });
export const setCovered = (covered: ReadonlySet<string> | null): void => set({ covered });
export const setFindings = (findings: ReadonlyMap<string, Mark[]>): void => set({ findings });

/** Keys are commands in the graph, so it gives them up as soon as the writer turns to a pane. */
function turnTo(pane: Pane, change: Partial<EditorState>): void {
  document.getElementById("canvas")?.blur();
  set({ ...change, pane });
}

export const playFrom = (target: string): void => turnTo("play", { playRequest: { target } });
export const showSource = (place: SourcePlace): void =>
  turnTo("text", { source: { ...place, takesKeys: true } });

let toastCount = 0;

export function toast(message: string, kind: Toast["kind"] = "info"): void {
  const id = ++toastCount;
  set(({ toasts }) => ({
    toasts: [...toasts.filter((it) => it.message !== message), { id, kind, message }],
  }));
  setTimeout(() => dismiss(id), kind === "error" ? 10_000 : 4000);
}

export function dismiss(id: number): void {
  set(({ toasts }) => ({ toasts: toasts.filter((it) => it.id !== id) }));
}
