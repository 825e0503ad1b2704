// One open script. It outlives being shown, so that it keeps its history and finishes saving.

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { indentUnit } from "@codemirror/language";
import { lintGutter, lintKeymap } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, Transaction } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  keymap,
  lineNumbers,
  tooltips,
  type ViewUpdate,
} from "@codemirror/view";
import { api, type TextLocation, type TextPosition } from "../api";
import { underline, underlines } from "../spelling/underlines";
import { setCursor } from "../store";
import { assistance } from "./assistance";
import { draw, marks } from "./marks";
import { offsetOf } from "./positions";
import { Saver, type SaveState } from "./saver";
import { wrapping } from "./wrapping";

/** Lines beyond the viewport that are coloured too, so that scrolling shows none bare. */
const MARGIN = 150;

export interface Owner {
  changed: (file: string, state: SaveState) => void;
  go: (location: TextLocation) => void;
}

export class Sheet {
  readonly view: EditorView;
  readonly saver: Saver;
  private coloured = { from: 0, to: 0 };
  private markings = 0;

  constructor(
    readonly file: string,
    text: string,
    owner: Owner,
  ) {
    const save = (): true => {
      void this.saver.flush();
      return true;
    };
    const extensions = [
      EditorState.lineSeparator.of("\n"),
      EditorView.clipboardInputFilter.of((pasted) => pasted.replace(/\r\n?/g, "\n")),
      EditorState.languageData.of(() => [{ commentTokens: { line: "//" } }]),
      indentUnit.of(/^(\t| +)\S/m.exec(text)?.[1] ?? "    "),
      lineNumbers(),
      lintGutter(),
      highlightActiveLine(),
      highlightActiveLineGutter(),
      history(),
      search({ top: true }),
      tooltips({ position: "fixed" }),
      marks,
      underlines(() => this.saver.flush()),
      assistance({ file, flush: () => this.saver.flush(), go: owner.go }),
      keymap.of([
        { key: "Mod-s", run: save },
        ...defaultKeymap,
        ...historyKeymap,
        // Ctrl+G goes to the graph. F3 finds the next.
        ...searchKeymap.filter((it) => it.key !== "Mod-g"),
        ...lintKeymap,
        indentWithTab,
      ]),
      wrapping,
      EditorView.contentAttributes.of({ "aria-label": `Text of ${file}` }),
      EditorView.updateListener.of((update) => this.updated(update)),
    ];
    this.view = new EditorView({ doc: text, extensions });
    const changed = (state: SaveState): void => owner.changed(file, state);
    this.saver = new Saver(file, this.view, changed, () => void this.mark());
  }

  /** Without a column, it leaves alone a cursor that is already on the line. */
  moveTo(line: number, character?: number): void {
    const { doc, selection } = this.view.state;
    const isThere = character === undefined && doc.lineAt(selection.main.head).number === line + 1;
    const at: TextPosition = { line, character: character ?? 0 };
    const anchor = isThere ? selection.main.head : offsetOf(doc, at);
    this.view.dispatch({
      selection: { anchor },
      effects: EditorView.scrollIntoView(anchor, { yMargin: 80 }),
      ...(character !== undefined && { userEvent: "select" }),
    });
  }

  private updated(update: ViewUpdate): void {
    this.saver.notice(update);
    const { state, startState, transactions } = update;
    const lineIn = ({ doc, selection }: EditorState): number =>
      doc.lineAt(selection.main.head).number;
    const hasMoved = lineIn(state) !== lineIn(startState);
    const isClick = transactions.some((it) => it.isUserEvent("select.pointer"));
    if (isClick || (hasMoved && transactions.some((it) => it.annotation(Transaction.userEvent)))) {
      void this.saver
        .flush()
        .then(() => setCursor({ file: this.file, line: lineIn(this.view.state) }));
    }
    if (update.viewportMoved) {
      const { from, to } = this.linesInView();
      if (from < this.coloured.from || to > this.coloured.to) void this.mark();
    }
  }

  private linesInView(): { from: number; to: number } {
    const { state, viewport } = this.view;
    return {
      from: state.doc.lineAt(viewport.from).number - 1,
      to: state.doc.lineAt(viewport.to).number,
    };
  }

  /** An answer about text that has changed since is dropped: the next save asks again. */
  private async mark(): Promise<void> {
    if (this.saver.isUnsaved) return;
    const [{ doc }, turn, { from, to }] = [this.view.state, ++this.markings, this.linesInView()];
    this.coloured = { from: Math.max(0, from - MARGIN), to: to + MARGIN };
    const isWanted = (): boolean => turn === this.markings && doc === this.view.state.doc;
    const found = await api
      .textMarks(this.file, this.coloured.from, this.coloured.to)
      .catch(() => null);
    if (!found || !isWanted()) return;
    draw(this.view, found);
    await underline(this.view, { file: this.file, ...this.coloured }, isWanted);
  }
}
