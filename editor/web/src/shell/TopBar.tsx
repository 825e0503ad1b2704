import { ChevronRight, CircleCheck, CircleX, TriangleAlert } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import type { ProjectInfo } from "../api";
import { CommandButton } from "../editing/CommandButton";
import { useHealth } from "../findings/useHealth";
import { useProject } from "../project";
import { openView, showPane } from "../store";
import { ThemeSwitch } from "./ThemeSwitch";

const count = (number: number, noun: string): string => `${number} ${noun}${number > 1 ? "s" : ""}`;

const ICONS = { error: CircleX, warning: TriangleAlert, good: CircleCheck };

/** All that the compiler, the tests and the last search have against the project, worst first. */
function Verdict({ info: { errors, warnings } }: { info: ProjectInfo }): ReactNode {
  const health = useHealth();
  const { failingTests = 0, faults = 0, unreachable = 0, isOutdated = false } = health ?? {};
  const found = faults + unreachable;
  const all: [number, keyof typeof ICONS, string][] = [
    [errors, "error", count(errors, "error")],
    [failingTests, "error", count(failingTests, "failing test")],
    [
      found,
      faults > 0 && !isOutdated ? "error" : "warning",
      count(found, isOutdated ? "earlier finding" : "finding"),
    ],
    [warnings, "warning", count(warnings, "warning")],
  ];
  const told = all.filter(([number]) => number > 0);
  if (told.length === 0 && !health) return null;
  const kind = told[0]?.[1] ?? "good";
  const Icon = ICONS[kind];
  return (
    <button type="button" className={`quiet health ${kind}`} onClick={() => showPane("findings")}>
      <Icon /> {told.map(([, , words]) => words).join(", ") || "No problems"}
    </button>
  );
}

export function TopBar(): ReactNode {
  const info = useProject((state) => state.info);
  const crumbs = useProject((state) => state.shown?.graph.crumbs) ?? [];
  return (
    <header className="top">
      <title>{[crumbs.at(-1)?.name, info?.name, "Chinwag"].filter(Boolean).join(" · ")}</title>
      <h1>Chinwag</h1>
      <nav aria-label="Breadcrumbs">
        <bdi className="muted">{info?.name}</bdi>
        {crumbs.map(({ name, module, view }, index) => (
          <Fragment key={view.path.length}>
            <ChevronRight />
            <button
              type="button"
              className="quiet"
              title={module}
              aria-current={index === crumbs.length - 1 ? "page" : undefined}
              onClick={() => openView(view)}
            >
              <bdi>{name}</bdi>
            </button>
          </Fragment>
        ))}
      </nav>
      {info && <Verdict info={info} />}
      <CommandButton id="search" text="Search" />
      <CommandButton id="undo" disabled={!info?.undo} />
      <CommandButton id="redo" disabled={!info?.redo} />
      <ThemeSwitch />
      <CommandButton id="help" />
    </header>
  );
}
