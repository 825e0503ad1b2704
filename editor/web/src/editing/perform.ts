// Sends edits, one at a time, and shows what came of them.

import { ApiError, api, type EditReply, messageOf, type Operation, type View } from "../api";
import { afterEdits, goTo, graphOf, itemAt, reveal, type Shown, useProject } from "../project";
import { toast } from "../store";
import { forgetOutcome, useOutcome } from "./outcome";

/** Resolves, once the graph shows it, to the key of what was changed. A refusal throws. */
export function perform(operation: Operation, view?: View): Promise<string | null> {
  const now = () => useProject.getState().shown;
  const madeIn = view ?? now()?.graph.view ?? { module: "", path: [] };
  // Once a thing has gone, its key may name the next, which a second click must not take too.
  const seen = operation.kind === "delete" || operation.kind === "revert" ? now() : null;
  return inTurn(madeIn, () => api.edit(madeIn, operation, (seen ?? now())?.revision ?? 0));
}

/**
 * For an edit of words that were typed a while ago. `plan` looks at their place once the edits before it are done, in
 * the very graph that the server then compares, so none are replaced unseen. It may throw.
 */
export function performOver(
  view: View,
  plan: (on: Shown) => Operation | null,
): Promise<string | null> {
  return inTurn(view, async () => {
    const on = await graphOf(view);
    const operation = plan(on);
    return operation ? api.edit(view, operation, on.revision) : { key: null, notices: [] };
  });
}

async function inTurn(
  view: View,
  send: () => Promise<Pick<EditReply, "key" | "notices">>,
): Promise<string | null> {
  const { key, notices } = await afterEdits(send).catch((error) => {
    if (error instanceof ApiError && error.remedy) {
      const { message, remedy } = error;
      useOutcome.setState({ refused: { message, remedy, view } });
    }
    throw error;
  });
  if (notices.length > 0) {
    useOutcome.setState({ done: { notices, version: useProject.getState().info?.version } });
  }
  return key;
}

/** For an edit whose result may lie in another view, which is then opened. */
export async function performAndFollow(operation: Operation): Promise<string | null> {
  const key = await performAndShow(operation);
  const found = key && !itemAt(key) ? await api.locateKey(key) : null;
  if (found?.node) await goTo(found);
  return key;
}

export async function performAndShow(operation: Operation): Promise<string | null> {
  const key = await perform(operation);
  if (key && itemAt(key)) reveal(key);
  return key;
}

export const complain = (error: unknown): void => toast(messageOf(error), "error");

/** For a gesture with no field of its own in which to show a refusal. */
export function attempt(operation: Operation): void {
  performAndShow(operation).catch(complain);
}

export function travel(way: "undo" | "redo"): void {
  afterEdits(api[way]).then(({ key, files }) => {
    forgetOutcome();
    if (key && itemAt(key)) reveal(key);
    toast(`${way === "undo" ? "Undid" : "Redid"} a change to ${files.join(", ")}.`);
  }, complain);
}
