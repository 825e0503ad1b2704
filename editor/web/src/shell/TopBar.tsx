import { ChevronRight, CircleCheck, CircleX, TriangleAlert } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { CommandButton } from "../editing/CommandButton";
import { useProject } from "../project";
import { openView, showPane } from "../store";
import { ThemeSwitch } from "./ThemeSwitch";

const count = (number: number, noun: string): string => `${number} ${noun}${number > 1 ? "s" : ""}`;

export function TopBar(): ReactNode {
  const info = useProject((state) => state.info);
  const crumbs = useProject((state) => state.shown?.graph.crumbs) ?? [];
  const { errors = 0, warnings = 0 } = info ?? {};
  const [Icon, kind, health] =
    errors > 0
      ? [CircleX, "error", count(errors, "error")]
      : warnings > 0
        ? [TriangleAlert, "warning", count(warnings, "warning")]
        : [CircleCheck, "good", "No problems"];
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
      {info && (
        <button
          type="button"
          className={`quiet health ${kind}`}
          onClick={() => showPane("findings")}
        >
          <Icon /> {health}
        </button>
      )}
      <CommandButton id="search" text="Search" />
      <CommandButton id="undo" disabled={!info?.undo} />
      <CommandButton id="redo" disabled={!info?.redo} />
      <ThemeSwitch />
      <CommandButton id="help" />
    </header>
  );
}
