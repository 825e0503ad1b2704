import type { Finding, FindingKind } from "../api";
import { step } from "../play/playtest";
import { showPane } from "../store";

export type Severity = "error" | "warning" | "good";

export const KINDS: Record<FindingKind, { title: string; severity: Severity }> = {
  fault: { title: "Fault", severity: "error" },
  loop: { title: "Silent loop", severity: "error" },
  trap: { title: "Trap", severity: "error" },
  broken: { title: "Not as stated", severity: "error" },
  unreachable: { title: "Unreachable", severity: "warning" },
  undecided: { title: "Undecided", severity: "warning" },
  holds: { title: "As stated", severity: "good" },
};

export function replay({ id }: Finding): void {
  showPane("play");
  void step({ kind: "replay", finding: id });
}
