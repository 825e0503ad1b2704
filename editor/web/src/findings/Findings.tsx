import "./findings.css";
import { ScanSearch, Square } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { api, messageOf, onChange, type VerifyState } from "../api";
import { usePlaytest } from "../play/playtest";
import { useProject } from "../project";
import { UnknownWords } from "../spelling/UnknownWords";
import { toast, useEditor } from "../store";
import { useFetched } from "../useFetched";
import { FindingList, ProblemList, Worded } from "./Item";
import { type CoverageSource, useMarks } from "./useMarks";

const MOST_PROBLEMS = 200;

const complain = (error: unknown): void => toast(messageOf(error), "error");

export function Findings(): ReactNode {
  const isShown = useEditor(({ pane }) => pane === "findings");
  const [source, setSource] = useState<CoverageSource>("none");
  const [pulse, setPulse] = useState(0);
  useEffect(() => onChange(({ verify }) => setPulse(verify)), []);
  const verify = useFetched(String(pulse), api.verifyState);
  useMarks(source, String(verify?.findings[0]?.id ?? ""));
  if (!isShown) return null;
  return (
    <div className="findings">
      <Problems />
      <Coverage source={source} setSource={setSource} />
      {verify && <Verify state={verify} />}
      <UnknownWords />
    </div>
  );
}

function Problems(): ReactNode {
  const info = useProject((state) => state.info);
  if (!info) return null;
  const listed = info.problems.slice(0, MOST_PROBLEMS);
  const hidden = info.errors + info.warnings - listed.length;
  return (
    <section aria-label="Errors and warnings">
      <h2>Errors and warnings</h2>
      {listed.length === 0 && <p className="muted">There are none.</p>}
      <ProblemList problems={listed} />
      {hidden > 0 && (
        <p className="muted">
          And {hidden} more, which <code>chinwag check</code> lists.
        </p>
      )}
    </section>
  );
}

function Verify({ state }: { state: VerifyState }): ReactNode {
  const { progress, summary } = state;
  return (
    <section aria-label="Verify">
      <h2>Every way to play</h2>
      <button
        type="button"
        onClick={() => (progress ? api.stopVerify() : api.startVerify()).catch(complain)}
      >
        {progress ? <Square /> : <ScanSearch />}
        {progress ? "Stop" : "Verify"}
      </button>
      {progress && (
        <p className="muted">
          <progress {...(progress.lines > 0 && { value: progress.decided, max: progress.lines })} />
          {progress.lines > 0
            ? `${progress.decided} of ${progress.lines} lines decided, ${progress.states.toLocaleString()} states`
            : "Searching…"}
        </p>
      )}
      {!progress && (
        <p className={summary ? "verdict" : "muted"} role="status">
          {summary ?? "Searches for lines that nobody can see, faults, loops and traps."}
        </p>
      )}
      {state.isOutdated && <p className="aged">The project has changed since this search.</p>}
      <ProblemList problems={state.problems} />
      <FindingList {...state} />
      {state.assumptions.length > 0 && (
        <details>
          <summary>What was assumed</summary>
          {state.assumptions.map((text) => (
            <p key={text}>
              <Worded text={text} />
            </p>
          ))}
        </details>
      )}
    </section>
  );
}

interface CoverageProps {
  source: CoverageSource;
  setSource: (source: CoverageSource) => void;
}

function Coverage({ source, setSource }: CoverageProps): ReactNode {
  const pulse = usePlaytest((it) => it.pulse);
  const coverage = useFetched(String(pulse), api.coverage);
  const share = (name: string, count: number, lines: number): ReactNode => (
    <p>
      {name}: {count} of {lines} lines
      <progress value={count} max={lines} aria-label={name} />
    </p>
  );
  return (
    <section aria-label="Coverage">
      <h2>Coverage</h2>
      <select
        aria-label="Coverage on the graph"
        value={source}
        onChange={({ target }) => setSource(target.value as CoverageSource)}
      >
        <option value="none">Not on the graph</option>
        <option value="tested">Mark tested</option>
        <option value="played">Mark played</option>
        <option value="both">Mark both</option>
      </select>
      {coverage && (
        <>
          {coverage.tests > 0 ? (
            share("Recorded tests", coverage.tested, coverage.lines)
          ) : (
            <p className="muted">
              There are no tests. Record one with <code>chinwag play --record</code>.
            </p>
          )}
          {share("Played here", coverage.played, coverage.lines)}
          <ProblemList problems={coverage.failures} />
        </>
      )}
    </section>
  );
}
