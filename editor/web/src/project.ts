// The page's copy of the project, kept up with the server's.

import { create } from "zustand";
import {
  ApiError,
  api,
  type GraphReply,
  type Located,
  messageOf,
  onChange,
  type Problem,
  type ProjectInfo,
  type View,
} from "./api";
import { type Item, type Outline, outlineOf } from "./graph/outline";
import { openView, setConnected, setRevision, toast, useEditor } from "./store";

export type Shown = GraphReply & Outline;

interface ProjectState {
  info: ProjectInfo | null;
  /** By `placeOf`. */
  problems: ReadonlyMap<string, Problem[]>;
  shown: Shown | null;
  /** Why the server cannot be used. */
  trouble: string | null;
  /** A card or row to bring into sight once it is on show. */
  sought: string | null;
}

export const useProject = create<ProjectState>(() => ({
  info: null,
  problems: new Map(),
  shown: null,
  trouble: null,
  sought: null,
}));

export const viewKey = (view: View): string => JSON.stringify([view.module, view.path]);
export const placeOf = (it: { file: string | null; line: number }): string =>
  `${it.file}:${it.line}`;

export function itemAt(key: string | null): Item | undefined {
  return key === null ? undefined : useProject.getState().shown?.items.get(key);
}

export const selected = (): Item | undefined => itemAt(useEditor.getState().selection);
export const seek = (sought: string | null): void => useProject.setState({ sought });

export function select(key: string | null): void {
  const item = itemAt(key);
  const at = item?.row ?? item?.node;
  useEditor.setState({ selection: key, ...(at && { source: { file: at.file, line: at.line } }) });
}

export function reveal(key: string): void {
  select(key);
  seek(key);
}

export async function goTo({ view, key }: Pick<Located, "view" | "key">): Promise<void> {
  const now = useEditor.getState().view;
  if (!now || viewKey(now) !== viewKey(view)) {
    openView(view);
    await refresh();
  }
  reveal(key);
}

export function isOnShow(view: View): boolean {
  const { shown } = useProject.getState();
  return shown !== null && viewKey(shown.graph.view) === viewKey(view);
}

const outlined = (reply: GraphReply): Shown => ({ ...reply, ...outlineOf(reply.graph) });

/** The graph of a view, though the page may have left it. */
export async function graphOf(view: View): Promise<Shown> {
  const { shown } = useProject.getState();
  return shown && isOnShow(view) ? shown : outlined(await api.graph(view));
}

let last = Promise.resolve();
let isWaiting = false;

/** Resolves once the page shows the project as it is now. Calls that pile up share one fetch. */
export function refresh(): Promise<void> {
  if (isWaiting) return last;
  isWaiting = true;
  last = last.then(() => {
    isWaiting = false;
    return load().catch((error) => {
      if (!isOffline(error)) toast(messageOf(error), "error");
    });
  });
  return last;
}

const isOffline = (error: unknown): boolean =>
  error instanceof ApiError && error.kind === "offline";

async function load(): Promise<void> {
  const { view } = useEditor.getState();
  const info = await api.project();
  if (view && isOnShow(view) && useProject.getState().info?.version === info.version) return;

  const problems = new Map<string, Problem[]>();
  for (const it of info.problems) {
    problems.set(placeOf(it), [...(problems.get(placeOf(it)) ?? []), it]);
  }
  const found = await nearest(view, info.start);
  // The writer has turned elsewhere, or there and back, and the page is still behind.
  if (useEditor.getState().view !== view) return load();

  const before = useProject.getState().shown?.graph.view;
  useProject.setState({ info, problems, shown: found && outlined(found) });
  if (!found) return useEditor.setState({ view: null });
  const { graph } = found;
  if (!view || viewKey(view) !== viewKey(graph.view)) openView(graph.view);
  if (!before || viewKey(before) !== viewKey(graph.view)) {
    useEditor.setState({ source: { file: graph.file, line: 1 } });
  }
}

/** The graph of a view. If that is gone, the one above it, and at last the project's start. */
async function nearest(view: View | null, start: string | null): Promise<GraphReply | null> {
  if (!view) return start === null ? null : api.graph({ module: start, path: [] });
  return api.graph(view).catch((error) => {
    if (isOffline(error)) throw error;
    return nearest(view.path.length > 0 ? { ...view, path: view.path.slice(0, -1) } : null, start);
  });
}

let editing: Promise<unknown> = Promise.resolve();

/** Sends an edit once those before it are on show, and resolves once it is on show too. */
export function afterEdits<T>(send: () => Promise<T>): Promise<T> {
  const done = editing.then(async () => {
    const reply = await send();
    await refresh();
    return reply;
  });
  editing = done.catch(() => {});
  return done;
}

export function connect(): void {
  onChange(
    ({ project }) => {
      const { revision, connected } = useEditor.getState();
      if (project !== revision || !connected || !useProject.getState().info) void refresh();
      setRevision(project);
      setConnected(true);
      useProject.setState({ trouble: null });
    },
    (error) => {
      setConnected(false);
      useProject.setState({ trouble: error.message });
    },
  );
  useEditor.subscribe(({ view, cursor }, before) => {
    if (view && view !== before.view && !isOnShow(view)) void refresh();
    if (!cursor || cursor === before.cursor) return;
    // The text pane is there already, so this selects without moving its cursor.
    api.locateLine(cursor.file, cursor.line, view).then(
      (found) => {
        if (!found || useEditor.getState().cursor !== cursor) return;
        useEditor.setState({ selection: found.key });
        seek(found.key);
      },
      () => {},
    );
  });
}
