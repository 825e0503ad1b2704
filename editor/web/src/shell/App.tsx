import type { ReactNode } from "react";
import { SidePanes } from "./SidePanes";

export function App(): ReactNode {
  return <SidePanes />;
}
