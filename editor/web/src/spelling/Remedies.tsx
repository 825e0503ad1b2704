// What can be done about one unknown word.

import "./spelling.css";
import { BookPlus } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { api, type Misspelt, messageOf, type Respelling } from "../api";
import { cancelDialog, Dialog, showDialog } from "../dialogs/Dialog";
import { afterEdits, placeOf } from "../project";
import { toast } from "../store";
import { lineOf } from "./state";

type Respell = (to: Respelling) => void;

const complain = (error: unknown): void => toast(messageOf(error), "error");

/** By default the server makes the change, as a step that can be undone. */
export function showRemedies(of: Misspelt, respell?: Respell): void {
  const onServer: Respell = ({ word }) => afterEdits(() => api.respell(of, word)).catch(complain);
  showDialog(<Remedies of={of} respell={respell ?? onServer} />);
}

export function addWord(word: string): void {
  api.addWord(word).then(() => toast(`Added “${word}” to spelling.txt.`), complain);
}

function Remedies({ of, respell }: { of: Misspelt; respell: Respell }): ReactNode {
  const [found, setFound] = useState<Respelling[]>([]);
  const [status, setStatus] = useState("Looking for suggestions…");
  useEffect(() => {
    api.respellings(of).then(
      (all) => {
        setFound(all);
        setStatus(all.length > 0 ? "" : "There are no suggestions.");
      },
      (error) => setStatus(messageOf(error)),
    );
  }, [of]);
  const closing = (act: () => void) => (): void => {
    cancelDialog();
    act();
  };
  return (
    <Dialog title={`“${of.word}” is not in the dictionary`}>
      <div className="remedies">
        <bdi className="muted">{placeOf(lineOf(of))}</bdi>
        <div role="status">
          {status}
          {found.map((it, index) => (
            <button
              key={it.word}
              type="button"
              // biome-ignore lint/a11y/noAutofocus: Enter takes the likeliest.
              autoFocus={index === 0}
              onClick={closing(() => respell(it))}
            >
              <bdi>{it.word}</bdi>
            </button>
          ))}
        </div>
        <button type="button" className="quiet" onClick={closing(() => addWord(of.word))}>
          <BookPlus /> Add to the word list
        </button>
      </div>
    </Dialog>
  );
}
