import { ChevronsDown, Play } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import type { PlayAction, PlayState, Prompt as Waiting } from "../api";
import { useEditor } from "../store";
import { step } from "./playtest";
import { Spoken } from "./Spoken";

let lastPressed: PlayAction["kind"] | undefined;

/** A button that moves play. Its successor appears in its place, and must not take its press. */
function Step({ action, ...rest }: { action: PlayAction } & ComponentProps<"button">): ReactNode {
  return (
    <button
      type="button"
      {...rest}
      // A field that lost the focus would set its value, and move this from under the pointer.
      onMouseDown={(event) => event.preventDefault()}
      onKeyDown={(event) => event.repeat && action.kind !== "next" && event.preventDefault()}
      onClick={({ detail: clicks }) => {
        if (clicks > 1 && !(action.kind === "next" && lastPressed === "next")) return;
        lastPressed = action.kind;
        void step(action);
      }}
    />
  );
}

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
          <Step className="primary" action={{ kind: "next" }}>
            Continue
          </Step>
          <Step className="quiet" action={{ kind: "skip" }}>
            <ChevronsDown /> To the next choice
          </Step>
        </div>
      );
    case "menu":
      return (
        <>
          <ol className="prompt offered" aria-label="Choices">
            {prompt.choices.map(({ id, words, enabled }, index) => (
              <li key={id}>
                <Step dir="auto" disabled={!enabled} action={{ kind: "choose", id }}>
                  <kbd aria-hidden>{index + 1}</kbd>
                  <span>
                    <Spoken words={words} />
                  </span>
                </Step>
              </li>
            ))}
          </ol>
          {prompt.timeout !== null && <p className="told-note">({prompt.timeout})</p>}
        </>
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
      <Step className="primary" action={{ kind: "start", at: place }}>
        <Play /> {at === null ? "Play" : "Play anew"}
      </Step>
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
        <Step title="Keeps the variables and once-marks" action={{ kind: "talk", at: place }}>
          Talk in the same world
        </Step>
      )}
    </div>
  );
}

function Question({ prompt }: { prompt: Waiting & { kind: "answer" } }): ReactNode {
  const [typed, setTyped] = useState(prompt.standIn ?? "");
  const answer = (value: string): PlayAction => ({ kind: "answer", call: prompt.call, value });
  return (
    <form
      className="prompt question"
      onSubmit={(event) => {
        event.preventDefault();
        void step(answer(typed));
      }}
    >
      <p>
        <bdi>{prompt.question}</bdi> <code className="muted">{prompt.call}</code>
      </p>
      {prompt.options.map((option) => (
        <Step key={option} action={answer(option)}>
          {option}
        </Step>
      ))}
      {prompt.options.length === 0 && (
        <>
          <input
            aria-label="Answer"
            dir="auto"
            placeholder={prompt.wanted}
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
