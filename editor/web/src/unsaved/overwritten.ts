// Lists the rows that another program has saved over among the unsaved words.

import type { Overwritten } from "../api";
import { useProject } from "../project";
import { keep, release } from "./ledger";

const idOf = ({ file, rows }: Overwritten): string => JSON.stringify([file, rows]);

export function followOverwritten(): void {
  useProject.subscribe(({ info }, before) => {
    if (!info || info === before.info) return;
    const known = new Set(before.info?.overwritten.map(idOf));
    for (const lost of info.overwritten) {
      if (known.delete(idOf(lost))) continue;
      const reason = "Another program has taken these words out of the project.";
      const way = { kind: "overwritten", lost } as const;
      keep(idOf(lost), { where: lost.file, words: lost.rows, reason, way });
    }
    for (const id of known) release(id);
  });
}
