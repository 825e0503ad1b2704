import { Undo2, X } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { enter } from "../editing/draftQueue";
import { useDraft } from "../editing/draftState";
import { forgetOutcome, useOutcome } from "../editing/outcome";
import { complain, perform, travel } from "../editing/perform";
import { useProject } from "../project";
import { focusCanvas } from "./canvasState";

/** How long a notice outlasts the next change, in milliseconds. */
const LINGER = 8000;

/** Says what else the last edit did, or offers the way past its refusal. */
export function Outcome(): ReactNode {
  const { done, refused } = useOutcome();
  const isLatest = useProject((state) => state.info?.version === done?.version);
  const isAsking = useDraft(({ draft }) => !!refused && !!draft?.error?.includes(refused.message));

  useEffect(() => {
    if (!done || isLatest) return;
    const timer = setTimeout(() => useOutcome.setState({ done: null }), LINGER);
    return () => clearTimeout(timer);
  }, [done, isLatest]);

  if (refused && isAsking) {
    const { remedy, view } = refused;
    const accept = () => perform(remedy.operation, view).then(() => enter("stop"), complain);
    return (
      <div className="outcome">
        <button type="button" className="primary" onClick={accept}>
          {remedy.label}
        </button>
      </div>
    );
  }
  if (!done) return null;
  const close = (): void => {
    forgetOutcome();
    focusCanvas();
  };
  return (
    <div className="outcome" role="status" aria-label="What else changed">
      <div>
        {done.notices.map((notice) => (
          <p key={notice}>{withCode(notice)}</p>
        ))}
      </div>
      {isLatest && (
        <button
          type="button"
          onClick={() => {
            close();
            travel("undo");
          }}
        >
          <Undo2 /> Take it back
        </button>
      )}
      <button type="button" className="quiet" aria-label="Close the notice" onClick={close}>
        <X />
      </button>
    </div>
  );
}

function withCode(notice: string): ReactNode[] {
  // biome-ignore lint/suspicious/noArrayIndexKey: a piece has no state.
  return notice.split("`").map((it, index) => (index % 2 ? <code key={index}>{it}</code> : it));
}
