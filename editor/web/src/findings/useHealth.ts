import { useEffect, useState } from "react";
import { api, type Health, onChange } from "../api";

/** Each answer runs the project's tests, so typing does not ask at every key. */
const PAUSE_MS = 400;

/** What the tests and the last search have against the project. Null until that is first known. */
export function useHealth(): Health | null {
  const [health, setHealth] = useState<Health | null>(null);
  useEffect(() => {
    let [wanted, known, isAsking] = ["", "", false];
    async function catchUp(): Promise<void> {
      isAsking = true;
      while (known !== wanted) {
        known = wanted;
        await api.health().then(setHealth, () => {});
        await new Promise((later) => setTimeout(later, PAUSE_MS));
      }
      isAsking = false;
    }
    return onChange(
      ({ project, verify }) => {
        wanted = `${project} ${verify}`;
        if (!isAsking) void catchUp();
      },
      () => {
        [wanted, known] = ["", ""];
      },
    );
  }, []);
  return health;
}
