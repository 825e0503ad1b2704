// The page's copy of the playtest, which the server runs.

import { create } from "zustand";
import { api, messageOf, onChange, type PlayAction, type PlayState } from "../api";
import { setLit, toast, useEditor } from "../store";

interface Playtest {
  state: PlayState | null;
  /** How many of this tab's own steps have been played. The keyboard's focus follows them. */
  steps: number;
  /** Goes up whenever any tab plays. */
  pulse: number;
}

export const usePlaytest = create<Playtest>(() => ({ state: null, steps: 0, pulse: 0 }));

let queue: Promise<unknown> = Promise.resolve();
let isFetchQueued = false;
let isStepping = false;
let halfTyped: (() => Promise<boolean>) | null = null;

/** A value that is being typed is set before play moves. `set` resolves to whether it was taken. */
export function beforeNextStep(set: typeof halfTyped): void {
  halfTyped = set;
}

/** One call at a time, so that an older state never replaces a newer. */
function show(load: () => Promise<PlayState>): Promise<void> {
  const shown = queue.then(load).then((state) => {
    usePlaytest.setState({ state });
    setLit(state.current?.key ?? null);
  });
  queue = shown.catch(() => {});
  return shown;
}

/** Resolves to whether it was carried out. */
export function adjust(action: PlayAction): Promise<boolean> {
  return show(() => api.play(action)).then(
    () => true,
    (error) => {
      toast(messageOf(error), "error");
      return false;
    },
  );
}

/** Moves play. A second click before the first is answered was meant for the old prompt. */
export async function step(action: PlayAction): Promise<void> {
  if (isStepping) return;
  isStepping = true;
  const isDone = (await (halfTyped?.() ?? true)) && (await adjust(action));
  isStepping = false;
  if (isDone) usePlaytest.setState(({ steps }) => ({ steps: steps + 1 }));
}

/** Follows the server, and the graph's "play from here". Returns a function that stops it. */
export function followPlaytest(): () => void {
  let seen = "";
  const stopChanges = onChange(({ project, play }) => {
    if (seen === `${project} ${play}`) return;
    seen = `${project} ${play}`;
    usePlaytest.setState({ pulse: play });
    if (isFetchQueued) return;
    isFetchQueued = true;
    show(() => {
      isFetchQueued = false;
      return api.playState();
    }).catch(() => {});
  });
  const stopRequests = useEditor.subscribe(({ playRequest }, before) => {
    if (playRequest && playRequest !== before.playRequest) {
      void step({ kind: "playFrom", at: playRequest.target });
    }
  });
  return () => {
    stopChanges();
    stopRequests();
  };
}
