import { api } from "../api";
import { useDraft } from "../editing/draftState";
import { useCanvas } from "../graph/canvasState";
import { itemAt, refresh, seek } from "../project";
import { openView, useEditor } from "../store";

/** Keeps the playtest's statement in sight, except while a row is being typed. */
export function followPlay(): void {
  const mayFollow = (key: string): boolean =>
    useEditor.getState().lit === key &&
    useCanvas.getState().followsPlay &&
    !useDraft.getState().draft;

  async function show(key: string): Promise<void> {
    if (!itemAt(key)) {
      const found = await api.locateKey(key);
      if (!found || !mayFollow(key)) return;
      openView(found.view);
      await refresh();
    }
    seek(key);
  }

  useEditor.subscribe(({ lit }, before) => {
    if (lit !== null && lit !== before.lit && mayFollow(lit)) show(lit).catch(() => {});
  });
}
