/// <reference lib="dom" />

export const byId = <Type extends HTMLElement>(id: string): Type => document.getElementById(id) as Type;

/** Text only ever enters the page as text, here or through `textContent`. The page's policy forbids HTML strings. */
export function element<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, text: string): HTMLElementTagNameMap[Tag] {
  return Object.assign(document.createElement(tag), { textContent: text });
}

/** An Enter that is neither a new line nor the end of an input method's composition. */
export const isPlainEnter = (event: KeyboardEvent): boolean =>
  event.key === 'Enter' && !event.shiftKey && !event.isComposing;
