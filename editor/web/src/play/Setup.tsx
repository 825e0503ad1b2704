import { Dices } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { PlayState } from "../api";
import { adjust } from "./playtest";

const LARGEST_SEED = 2 ** 32 - 1;

export function Setup({ state }: { state: PlayState }): ReactNode {
  const [seed, setSeed] = useState(String(state.setup.seed));
  const [npc, setNpc] = useState(state.setup.npc);
  const [player, setPlayer] = useState(state.setup.player);
  return (
    <form
      className="play-setup"
      onSubmit={(event) => {
        event.preventDefault();
        void adjust({ kind: "setup", setup: { seed: Number(seed), npc, player } });
      }}
    >
      <label htmlFor="play-seed">Seed</label>
      <span>
        <input
          id="play-seed"
          type="number"
          required
          min={0}
          max={LARGEST_SEED}
          value={seed}
          onChange={({ target }) => setSeed(target.value)}
        />
        <button
          type="button"
          aria-label="Pick a random seed"
          title="Pick a random seed"
          onClick={() => setSeed(String(Math.floor(Math.random() * 1e6)))}
        >
          <Dices />
        </button>
      </span>
      <label htmlFor="play-npc">NPC</label>
      <input id="play-npc" dir="auto" value={npc} onChange={({ target }) => setNpc(target.value)} />
      <label htmlFor="play-player">Player</label>
      <input
        id="play-player"
        dir="auto"
        value={player}
        onChange={({ target }) => setPlayer(target.value)}
      />
      <button type="submit">{state.at === null ? "Apply" : "Apply and restart"}</button>
      <label className="wide">
        <input
          type="checkbox"
          defaultChecked={state.asksAlways}
          onChange={({ target }) => adjust({ kind: "askAlways", on: target.checked })}
        />
        Ask me even if there is a stand-in
      </label>
    </form>
  );
}
