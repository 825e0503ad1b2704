import "./play.css";
import { LogOut, RotateCcw, Settings2, StepBack, TriangleAlert } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useEditor } from "../store";
import { onKey } from "./keys";
import { Prompt } from "./Prompt";
import { adjust, followPlaytest, step, usePlaytest } from "./playtest";
import { Setup } from "./Setup";
import { Transcript } from "./Transcript";
import { Variables } from "./Variables";

export function PlayPane(): ReactNode {
  const { state, steps } = usePlaytest();
  const isShown = useEditor(({ pane }) => pane === "play");
  const [showsSetup, setShowsSetup] = useState(false);
  const scroller = useRef<HTMLDivElement>(null);
  const end = JSON.stringify([state?.transcript.length, state?.transcript.at(-1), state?.prompt]);
  useEffect(followPlaytest, []);
  useEffect(() => {
    const first = scroller.current?.querySelector<HTMLElement>(
      ".prompt :is(input, button):enabled",
    );
    if (steps > 0) first?.focus({ preventScroll: true });
  }, [steps]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `end` stands for what is drawn last.
  useEffect(() => {
    if (isShown) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, [isShown, end]);
  if (!state) return null;

  return (
    <section className="play" aria-label="Playtest" onKeyDown={(event) => onKey(event, state)}>
      <div className="play-bar">
        <button
          type="button"
          className="quiet"
          title="Step back (B)"
          disabled={!state.canGoBack}
          onClick={() => step({ kind: "back" })}
        >
          <StepBack /> Back
        </button>
        <button
          type="button"
          className="quiet"
          title="Start again in a new world (R)"
          disabled={state.at === null}
          onClick={() => step({ kind: "restart" })}
        >
          <RotateCcw /> Restart
        </button>
        <button
          type="button"
          className="quiet"
          aria-label="Leave the talk"
          title="Leave the talk, which runs its “on end” blocks"
          disabled={state.prompt.kind === "idle"}
          onClick={() => step({ kind: "leave" })}
        >
          <LogOut />
        </button>
        <select
          aria-label="Language"
          value={state.language ?? ""}
          onChange={({ target }) => adjust({ kind: "language", tag: target.value || null })}
        >
          <option value="">Original</option>
          {state.languages.map((tag) => (
            <option key={tag} value={tag}>
              {tag === "qps" ? "Pseudo" : tag}
            </option>
          ))}
        </select>
        <button
          type="button"
          className="quiet"
          aria-label="Seed and cast"
          title="Seed and cast"
          aria-expanded={showsSetup}
          onClick={() => setShowsSetup(!showsSetup)}
        >
          <Settings2 />
        </button>
      </div>
      {showsSetup && <Setup key={JSON.stringify(state.setup)} state={state} />}
      {state.isOutdated && (
        <p className="play-outdated" role="status">
          <TriangleAlert />
          {state.places.length > 0
            ? "The scripts have errors, so this plays the last version that had none."
            : "The scripts have errors. Mend them to play."}
        </p>
      )}
      <div className="play-scroll" ref={scroller} lang={state.language ?? undefined}>
        <Transcript entries={state.transcript} />
        <Prompt state={state} />
      </div>
      {state.at !== null && <Variables />}
    </section>
  );
}
