// The one rule for every field: typed words are saved, or they stay on screen with the reason.
// A field keeps its words here from the first key, and releases them once they are saved or the
// writer drops them. `Tray` shows those that no field shows, and `storage.ts` outlasts the page.

import { type RefObject, useEffect } from "react";
import { create } from "zustand";
import type { Overwritten, View } from "../api";
import type { Draft } from "../editing/draftState";

/** How words get back to where they belong. */
export type Way =
  | { kind: "rows"; draft: Draft }
  /** `over` and `which` are what it held and its `whichIs` when typing began. A declaration has no `key`. */
  | { kind: "field"; view: View; key: string | null; over: string | null; which: string | null }
  | { kind: "text"; file: string; base: string; typed: string }
  | { kind: "overwritten"; lost: Overwritten }
  | { kind: "copy" };

export interface Unsaved {
  where: string;
  words: string;
  /** Null while they are being typed or sent. */
  reason: string | null;
  way: Way;
}

interface Ledger {
  all: ReadonlyMap<string, Unsaved>;
  /** The ids whose own field is on screen. */
  onShow: ReadonlySet<string>;
}

export const useUnsaved = create<Ledger>(() => ({ all: new Map(), onShow: new Set() }));

export const unsaved = (id: string): Unsaved | undefined => useUnsaved.getState().all.get(id);

export function keep(id: string, entry: Unsaved): void {
  useUnsaved.setState(({ all }) => ({ all: new Map(all).set(id, entry) }));
}

export function explain(id: string, reason: string): void {
  const entry = unsaved(id);
  if (entry) keep(id, { ...entry, reason });
}

export function release(id: string): void {
  const all = new Map(useUnsaved.getState().all);
  if (all.delete(id)) useUnsaved.setState({ all });
}

function setOnShow(id: string, isOnShow: boolean): void {
  const onShow = new Set(useUnsaved.getState().onShow);
  onShow[isOnShow ? "add" : "delete"](id);
  useUnsaved.setState({ onShow });
}

/** For a field that shows these words and their reason itself, as long as it is in sight. */
export function useOnShow(id: string | undefined, field: RefObject<Element | null>): void {
  useEffect(() => {
    if (id === undefined || !field.current) return;
    const observer = new IntersectionObserver((changes) =>
      setOnShow(id, changes.at(-1)?.isIntersecting ?? false),
    );
    observer.observe(field.current);
    setOnShow(id, true);
    return () => {
      observer.disconnect();
      setOnShow(id, false);
    };
  }, [id, field]);
}

export const meanwhile = (now: string | null): string =>
  `Meanwhile this became “${now ?? ""}”. Enter replaces that; Escape keeps it.`;
