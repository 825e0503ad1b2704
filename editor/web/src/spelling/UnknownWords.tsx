import { BookPlus, SpellCheck2 } from "lucide-react";
import type { ReactNode } from "react";
import { ProblemList, visit } from "../findings/Item";
import { placeOf } from "../project";
import { addWord, showRemedies } from "./Remedies";
import { lineOf, useSpelling } from "./state";

/** The project's, for the Findings pane. */
export function UnknownWords(): ReactNode {
  const found = useSpelling((state) => state.found);
  if (!found || found.dictionaries.length + found.problems.length === 0) return null;
  const { dictionaries, problems, words, unknown } = found;
  return (
    <section aria-label="Spelling">
      <h2>Spelling</h2>
      <span className="muted">{dictionaries.join(", ")}</span>
      <ProblemList problems={problems} />
      {problems.length + unknown === 0 && <p className="muted">Every word is known.</p>}
      <ul className="unknown-words">
        {words.map(({ first, count }) => {
          const place = lineOf(first);
          return (
            <li key={first.word}>
              <button type="button" className="quiet" onClick={() => visit(place.file, place.line)}>
                <span>
                  <bdi className="misspelt">{first.word}</bdi>
                  <small>
                    <bdi>{placeOf(place)}</bdi>
                    {count > 1 && `, and ${count - 1} more`}
                  </small>
                </span>
              </button>
              <button
                type="button"
                className="quiet"
                title="Suggestions"
                aria-label={`Suggestions for ${first.word}`}
                onClick={() => showRemedies(first)}
              >
                <SpellCheck2 />
              </button>
              <button
                type="button"
                className="quiet"
                title="Add to the word list"
                aria-label={`Add ${first.word} to the word list`}
                onClick={() => addWord(first.word)}
              >
                <BookPlus />
              </button>
            </li>
          );
        })}
      </ul>
      {unknown > words.length && (
        <p className="muted">
          And {unknown - words.length} more, which <code>chinwag check --spelling</code> lists.
        </p>
      )}
    </section>
  );
}
