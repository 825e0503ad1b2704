import { Crosshair, Volume2 } from "lucide-react";
import type { ReactNode } from "react";
import { api, type Entry, messageOf } from "../api";
import { goTo } from "../project";
import { toast } from "../store";
import { Spoken } from "./Spoken";

const loudspeaker = new Audio();

/** Plays the recordings one after another. */
async function hear([file, ...rest]: string[]): Promise<void> {
  if (file === undefined) return;
  try {
    const recording = await api.voice(file);
    URL.revokeObjectURL(loudspeaker.src);
    loudspeaker.src = URL.createObjectURL(recording);
    loudspeaker.onended = () => hear(rest);
    await loudspeaker.play();
  } catch (error) {
    const wasInterrupted = error instanceof DOMException && error.name === "AbortError";
    if (!wasInterrupted) toast(`${file} cannot be played: ${messageOf(error)}`, "error");
  }
}

async function showInGraph(key: string): Promise<void> {
  const found = await api.locateKey(key).catch(() => null);
  if (found) await goTo(found);
  else toast("That line has been changed or deleted since.");
}

type Piece = Entry & { kind: "piece" };

interface Told {
  entry: Entry;
  pieces: Piece[];
}

function paragraphsOf(entries: Entry[]): Told[] {
  const all: Told[] = [];
  for (const entry of entries) {
    const before = all.findLast((it) => it.entry.kind !== "call");
    if (entry.kind === "piece" && before) before.pieces.push(entry);
    else all.push({ entry, pieces: [] });
  }
  return all;
}

export function Transcript({ entries }: { entries: Entry[] }): ReactNode {
  return (
    <div className="transcript" role="log" aria-label="Transcript">
      {paragraphsOf(entries).map((told, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the same line may be said many times.
        <Paragraph key={index} {...told} />
      ))}
    </div>
  );
}

function Paragraph({ entry, pieces }: Told): ReactNode {
  if (entry.kind === "note" || entry.kind === "fault") {
    return <p className={`told-${entry.kind}`}>{entry.text}</p>;
  }
  if (entry.kind === "call") {
    return (
      <p className="told-call">
        {entry.text}
        {entry.answer !== null && ` → ${entry.answer}`}
      </p>
    );
  }
  const parts = [entry, ...pieces];
  const voices = parts.flatMap(({ voice }) => voice ?? []);
  const words = {
    key: entry.words.key,
    pieces: parts.flatMap((it) => it.words.pieces),
    data: parts.flatMap((it) => it.words.data),
    isUntranslated: parts.some((it) => it.words.isUntranslated),
  };
  const speaker = entry.kind === "line" ? entry.speaker : null;
  const kind = entry.kind === "line" && speaker === null ? "narration" : entry.kind;
  return (
    <div className={`told told-${kind}`}>
      {/* The words set the direction, since `auto` passes over what is in a `bdi`. */}
      <p dir="auto">
        {speaker !== null && <bdi>{speaker}</bdi>}
        <Spoken words={words} />
      </p>
      {voices.length > 0 && (
        <button
          type="button"
          className="quiet"
          aria-label="Hear this line"
          title={voices.join(", ")}
          onClick={() => hear(voices)}
        >
          <Volume2 />
        </button>
      )}
      <button
        type="button"
        className="quiet locate"
        aria-label="Show in the graph"
        title="Show in the graph"
        onClick={() => showInGraph(entry.words.key)}
      >
        <Crosshair />
      </button>
    </div>
  );
}
