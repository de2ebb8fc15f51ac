import type { Node } from 'jsonc-parser';
import { newlineOf } from './piece.ts';

/** Where a new item goes after this item of a JSON list, and how to write one in the same layout. */
export function afterItem(text: string, { offset, length }: Node): { offset: number; layOut(item: unknown): string } {
  let start = offset;
  while (/\s/.test(text[start - 1])) start--;
  const gap = text.slice(start, offset);
  return {
    offset: offset + length,
    layOut(item) {
      const own = text.slice(offset, offset + length);
      const indent = /[ \t]*$/.exec(gap)?.[0] ?? '';
      const step = /\n([ \t]*)/.exec(own)?.[1].slice(indent.length);
      return `,${gap}${JSON.stringify(item, null, step).replaceAll('\n', newlineOf(own) + indent)}`;
    },
  };
}
