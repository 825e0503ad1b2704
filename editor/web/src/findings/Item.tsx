import { CircleCheck, CircleX, Play, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { api, type Problem, type VerifyState } from "../api";
import { goTo, useProject } from "../project";
import { showSource, useEditor } from "../store";
import { KINDS, replay, type Severity } from "./kinds";

const ICONS = { error: CircleX, warning: TriangleAlert, good: CircleCheck };

interface Props {
  severity: Severity;
  title?: string;
  message: string;
  help?: string | null;
  file: string | null;
  line: number;
  usedAs?: string | null;
  onReplay?: (() => void) | undefined;
}

/** Names in backticks are set as code. */
export function Worded({ text }: { text: string }): ReactNode {
  const parts = text.split(/`([^`]+)`/);
  // biome-ignore lint/suspicious/noArrayIndexKey: a part is only its place in the text.
  return parts.map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

export async function visit(file: string, line: number): Promise<void> {
  const found = await api.locateLine(file, line, useEditor.getState().view).catch(() => null);
  if (found) await goTo(found);
  showSource({ file, line });
}

function Item({ severity, title, message, help, file, line, usedAs, onReplay }: Props): ReactNode {
  const isScript = useProject(({ info }) => file !== null && info?.files.includes(file));
  const Icon = ICONS[severity];
  const act = onReplay ?? (file !== null && isScript ? () => visit(file, line) : undefined);
  const content = (
    <>
      <Icon role="img" aria-hidden={false} aria-label={severity} />
      <span>
        {title && <strong>{title}: </strong>}
        <Worded text={message} />
        {help && (
          <small>
            <Worded text={help} />
          </small>
        )}
        <small className="where">
          {file !== null && <bdi>{`${file}:${line}${usedAs ? `, used as ${usedAs}` : ""}`}</bdi>}
          {onReplay && (
            <em>
              <Play /> Replay
            </em>
          )}
        </small>
      </span>
    </>
  );
  return (
    <li data-severity={severity}>
      {act ? (
        <button type="button" className="quiet" onClick={act}>
          {content}
        </button>
      ) : (
        <div>{content}</div>
      )}
    </li>
  );
}

export function ProblemList({ problems }: { problems: Problem[] }): ReactNode {
  return (
    <ul>
      {problems.map((it, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: one line may have the same problem twice.
        <Item key={index} severity={it.isError ? "error" : "warning"} {...it} />
      ))}
    </ul>
  );
}

export function FindingList({ findings, isOutdated }: VerifyState): ReactNode {
  return (
    <ul data-outdated={isOutdated}>
      {findings.map((it) => (
        <Item
          key={it.id}
          {...KINDS[it.kind]}
          {...it}
          onReplay={it.canReplay ? () => replay(it) : undefined}
        />
      ))}
    </ul>
  );
}
