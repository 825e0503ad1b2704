import type { ReactNode } from "react";
import type { Piece, Words } from "../api";

const STYLES = new Set(["b", "i", "u", "s"]);
const COLOUR = /^(#[0-9a-f]{3,8}|[a-z]+)$/i;

/** The words of a line or choice. Their markup picks styles, and never becomes elements. */
export function Spoken({ words }: { words: Words }): ReactNode {
  return (
    <>
      {words.pieces.map((piece, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a piece is only its place in the text.
        <Styled key={index} piece={piece} />
      ))}
      {words.data.length > 0 && <code dir="ltr">{words.data.join(" ")}</code>}
      {words.isUntranslated && (
        <small className="untranslated" title="Its translation is missing, or is of older words">
          not translated
        </small>
      )}
    </>
  );
}

function Styled({ piece: { text, tags } }: { piece: Piece }): ReactNode {
  if (tags.length === 0) return text;
  const tint = tags.findLast(
    ({ name, value }) => /^colou?r$/.test(name) && COLOUR.test(value ?? ""),
  );
  const others = tags.filter((tag) => tag !== tint && !STYLES.has(tag.name));
  const styles = tags.filter(({ name }) => STYLES.has(name)).map(({ name }) => `tag-${name}`);
  return (
    <span
      className={[...styles, others.length > 0 ? "tag-other" : ""].join(" ")}
      // Blended with the text's own colour, so that it can be read in both themes.
      style={tint && { color: `color-mix(in srgb, ${tint.value} 65%, var(--text))` }}
      title={others.map(({ name, value }) => `${name} ${value ?? ""}`.trim()).join(", ")}
    >
      {text}
    </span>
  );
}
