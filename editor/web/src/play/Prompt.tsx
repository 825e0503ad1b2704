import { ChevronsDown, Play } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { PlayState, Prompt as Waiting } from "../api";
import { useEditor } from "../store";
import { step } from "./playtest";
import { Spoken } from "./Spoken";

export function Prompt({ state }: { state: PlayState }): ReactNode {
  const { prompt } = state;
  switch (prompt.kind) {
    case "idle":
      return <Start state={state} />;
    case "answer":
      return <Question key={prompt.call} prompt={prompt} />;
    case "next":
      return (
        <div className="prompt">
          <button type="button" className="primary" onClick={() => step({ kind: "next" })}>
            Continue
          </button>
          <button type="button" className="quiet" onClick={() => step({ kind: "skip" })}>
            <ChevronsDown /> To the next choice
          </button>
        </div>
      );
    case "menu":
      return (
        <ol className="prompt offered" aria-label="Choices">
          {prompt.choices.map(({ words, enabled }, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a menu may offer one choice twice.
            <li key={index}>
              <button
                type="button"
                dir="auto"
                disabled={!enabled}
                onClick={() => step({ kind: "choose", index })}
              >
                <kbd aria-hidden>{index + 1}</kbd>
                <span>
                  <Spoken words={words} />
                </span>
              </button>
            </li>
          ))}
        </ol>
      );
  }
}

function Start({ state: { at, places } }: { state: PlayState }): ReactNode {
  const opened = useEditor(({ view }) => view?.module);
  const [picked, setPicked] = useState<{ place: string; opened: string | undefined }>();
  const wishes = [picked?.opened === opened ? picked?.place : undefined, opened, at];
  const place = wishes.find((it) => it && places.includes(it)) ?? places[0];
  if (place === undefined) return <p className="told-note">There is nothing to play yet.</p>;
  return (
    <div className="prompt">
      <button type="button" className="primary" onClick={() => step({ kind: "start", at: place })}>
        <Play /> {at === null ? "Play" : "Play anew"}
      </button>
      {places.length > 1 && (
        <select
          aria-label="Where to start"
          value={place}
          onChange={({ target }) => setPicked({ place: target.value, opened })}
        >
          {places.map((it) => (
            <option key={it}>{it}</option>
          ))}
        </select>
      )}
      {at === null ? (
        <p className="muted">Or select any line in the graph, and play from there.</p>
      ) : (
        <button
          type="button"
          title="Keeps the variables and once-marks"
          onClick={() => step({ kind: "talk", at: place })}
        >
          Talk in the same world
        </button>
      )}
    </div>
  );
}

function Question({ prompt }: { prompt: Waiting & { kind: "answer" } }): ReactNode {
  const [typed, setTyped] = useState(prompt.standIn ?? "");
  const answer = (value: string): Promise<void> => step({ kind: "answer", value });
  return (
    <form
      className="prompt question"
      onSubmit={(event) => {
        event.preventDefault();
        void answer(typed);
      }}
    >
      <p>
        What does the game answer to <code>{prompt.call}</code>?
      </p>
      {prompt.options.map((option) => (
        <button key={option} type="button" onClick={() => answer(option)}>
          {option}
        </button>
      ))}
      {prompt.options.length === 0 && (
        <>
          <input
            aria-label="Answer"
            dir="auto"
            placeholder={prompt.returns}
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
          <button type="submit" className="primary">
            Answer
          </button>
        </>
      )}
      {prompt.standIn !== null && <span className="muted">Stand-in: {prompt.standIn}</span>}
    </form>
  );
}
