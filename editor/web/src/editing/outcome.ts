// What the writer has yet to be told of the last edit.

import { create } from "zustand";
import type { Remedy, View } from "../api";

interface Outcome {
  /** What it did beyond what it named, and the version of the project that it led to. */
  done: { notices: string[]; version: number | undefined } | null;
  /** What would let it through, if it was refused. */
  refused: { message: string; remedy: Remedy; view: View } | null;
}

export const useOutcome = create<Outcome>(() => ({ done: null, refused: null }));

export const forgetOutcome = (): void => useOutcome.setState({ done: null, refused: null });
