/** Makes an element. A string among its children is text, never HTML. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function button(onclick: () => void, ...children: (Node | string)[]): HTMLButtonElement {
  return make("button", { type: "button", onclick }, ...children);
}

const RIGHT_TO_LEFT = /^(Arab|Hebr|Thaa|Syrc|Nkoo|Adlm|Rohg|Mand|Samr)$/;

/** A language's own name for itself, and the attributes of an element that is written in it. */
export function describeLanguage(tag: string): { name: string; lang: string; dir: string } {
  // A compiled story does not say what its scripts were written in.
  if (tag === "und") return { name: "Original", lang: "", dir: "auto" };
  const lang = tag.replaceAll("_", "-");
  try {
    const script = new Intl.Locale(lang).maximize().script ?? "";
    const name = new Intl.DisplayNames(lang, { type: "language" }).of(lang) ?? tag;
    return { name, lang, dir: RIGHT_TO_LEFT.test(script) ? "rtl" : "ltr" };
  } catch {
    // A project may name a language that has no standard tag.
    return { name: tag, lang, dir: "auto" };
  }
}

/** The player's own words are English, whatever the story's are. */
export const OWN_WORDS = { lang: "en", dir: "ltr" };
