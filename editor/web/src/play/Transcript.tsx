import { Crosshair, Volume2 } from "lucide-react";
import type { ReactNode } from "react";
import { api, type Entry, messageOf } from "../api";
import { goTo } from "../project";
import { toast } from "../store";
import { Spoken } from "./Spoken";

const loudspeaker = new Audio();

async function hear(file: string): Promise<void> {
  try {
    const recording = await api.voice(file);
    URL.revokeObjectURL(loudspeaker.src);
    loudspeaker.src = URL.createObjectURL(recording);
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

export function Transcript({ entries }: { entries: Entry[] }): ReactNode {
  return (
    <div className="transcript" role="log" aria-label="Transcript">
      {entries.map((entry, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the same line may be said many times.
        <Paragraph key={index} entry={entry} />
      ))}
    </div>
  );
}

function Paragraph({ entry }: { entry: Entry }): ReactNode {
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
  const { voice } = entry;
  const speaker = entry.kind === "line" ? entry.speaker : null;
  const kind = entry.kind === "line" && speaker === null ? "narration" : entry.kind;
  return (
    <div className={`told told-${kind}`}>
      {/* The words set the direction, since `auto` passes over what is in a `bdi`. */}
      <p dir="auto">
        {speaker !== null && <bdi>{speaker}</bdi>}
        <Spoken words={entry.words} />
      </p>
      {voice !== null && (
        <button
          type="button"
          className="quiet"
          aria-label="Hear this line"
          title={voice}
          onClick={() => hear(voice)}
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
