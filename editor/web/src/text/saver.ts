// Keeps an editor and its file in step. The server merges, so neither side's text is lost.

import { diff } from "@codemirror/merge";
import { Annotation, ChangeSet, type Text, Transaction } from "@codemirror/state";
import type { EditorView, ViewUpdate } from "@codemirror/view";
import { api, messageOf } from "../api";
import { toast } from "../store";
import { keep, release, unsaved } from "../unsaved/ledger";

const PAUSE_MS = 120;
const RETRY_MS = 2000;
const DIFF_MS = 200;

export interface SaveState {
  unsaved: boolean;
  /** Why the file could not be read or written. */
  trouble: string | null;
}

const fromFile = Annotation.define<true>();

export class Saver {
  /** In the ledger of unsaved words. */
  readonly id = crypto.randomUUID();
  /** The file's text when it was last read or written. */
  private base: string;
  /** What has been typed since the exchange under way, or the last, began. */
  private typed: ChangeSet;
  private unsaved = false;
  private last: Promise<void> = Promise.resolve();
  private waiting: Promise<void> | null = null;
  private timer: number | undefined;

  constructor(
    private readonly file: string,
    private readonly view: EditorView,
    private readonly changed: (state: SaveState) => void,
    private readonly exchanged: () => void,
  ) {
    this.base = view.state.doc.toString();
    this.typed = ChangeSet.empty(view.state.doc.length);
  }

  get isUnsaved(): boolean {
    return this.unsaved;
  }

  notice(update: ViewUpdate): void {
    for (const transaction of update.transactions) {
      if (!transaction.docChanged || transaction.annotation(fromFile)) continue;
      this.typed = this.typed.compose(transaction.changes);
      if (!this.unsaved) this.changed({ unsaved: true, trouble: null });
      this.unsaved = true;
      this.record(unsaved(this.id)?.reason ?? null);
      this.later(PAUSE_MS);
    }
  }

  /** Resolves once all that has been typed so far has been sent. */
  flush(): Promise<void> {
    return this.unsaved ? this.sync() : this.last;
  }

  /** Writes what has been typed, and takes in what others have changed. */
  sync(): Promise<void> {
    this.waiting ??= this.last.then(() => {
      this.waiting = null;
      return this.exchange();
    });
    this.last = this.waiting;
    return this.last;
  }

  /** The texts are worked out only if they are shown or stored, since a script may be large. */
  private record(reason: string | null): void {
    const [{ file, base }, { doc }] = [this, this.view.state];
    keep(this.id, {
      where: file,
      reason,
      get words() {
        return rowsTyped(base, doc);
      },
      get way() {
        return { kind: "text", file, base, typed: doc.toString() } as const;
      },
    });
  }

  private later(delay: number): void {
    this.timer ??= setTimeout(() => void this.sync(), delay);
  }

  private async exchange(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    const sent = this.view.state.doc;
    // The writer may have saved or discarded these words in the tray.
    this.unsaved &&= unsaved(this.id) !== undefined;
    this.typed = ChangeSet.empty(sent.length);
    try {
      this.base = this.unsaved ? await this.write(sent) : (await api.readFile(this.file)).text;
    } catch (error) {
      if (this.unsaved) {
        this.later(RETRY_MS);
        if (unsaved(this.id)) this.record(messageOf(error));
      }
      return this.changed({ unsaved: this.unsaved, trouble: messageOf(error) });
    }
    const theirs = changesBetween(sent, this.base);
    if (!theirs.empty) {
      this.view.dispatch({
        changes: theirs.map(this.typed),
        annotations: [fromFile.of(true), Transaction.addToHistory.of(false)],
      });
    }
    this.unsaved = !this.typed.empty;
    this.typed = ChangeSet.empty(this.view.state.doc.length);
    if (this.unsaved) this.record(null);
    else release(this.id);
    this.changed({ unsaved: this.unsaved, trouble: null });
    this.exchanged();
  }

  private async write(sent: Text): Promise<string> {
    const { text, conflict } = await api.writeFile(this.file, this.base, sent.toString());
    if (conflict) toast(conflict, "error");
    return text;
  }
}

function rowsTyped(base: string, doc: Text): string {
  const old = new Set(base.split("\n"));
  return [...doc.iterLines()].filter((row) => !old.has(row)).join("\n") || "(a deletion or move)";
}

/** Small changes, so that the cursor and the history stay with the text around them. */
function changesBetween(old: Text, text: string): ChangeSet {
  const found = diff(old.toString(), text, { timeout: DIFF_MS });
  const changes = found.map((it) => ({
    from: it.fromA,
    to: it.toA,
    insert: text.slice(it.fromB, it.toB),
  }));
  return ChangeSet.of(changes, old.length, "\n");
}
