import { useEffect, useState } from "react";
import { useEditor } from "./store";

/**
 * The latest answer of `load`, which is asked again when `about` or the project changes. A failure
 * leaves the last answer: the shell says when the server has gone.
 */
export function useFetched<T>(about: string, load: () => Promise<T>): T | undefined {
  const revision = useEditor((state) => state.revision);
  const [answer, setAnswer] = useState<T>();
  // biome-ignore lint/correctness/useExhaustiveDependencies: `about` stands for what `load` reads.
  useEffect(() => {
    let isCurrent = true;
    load().then(
      (it) => isCurrent && setAnswer(it),
      () => {},
    );
    return () => {
      isCurrent = false;
    };
  }, [about, revision]);
  return answer;
}
