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
