// A file is read as pieces that add up to it. New examples go between them, so nothing else is ever rewritten.

import type { Annotated } from '../spans.ts';

export interface Example extends Annotated {
  intent?: string;
  /** A regional variant of the intent, such as en-gb. It is counted by itself, and may repeat another's wordings. */
  region?: string;
  /** It counts towards its intent but is not paraphrased, as when an earlier run added it. */
  isFixed?: boolean;
  /** The most examples that the platform allows in an intent. */
  intentLimit?: number;
  /** What to insert for a paraphrase of it, or undefined if the format cannot hold that. */
  write(paraphrase: Annotated): string | undefined;
}

/** What a target or a limit applies to. */
export const groupOf = ({ intent, region }: Example): string | undefined => (region ? `${intent} (${region})` : intent);

/** Written as `raw`, then the additions for its example, then `ending`. */
export interface Piece {
  raw: string;
  example?: Example;
  ending?: string;
}

/** Marks added rows. */
export const MARK = { name: 'generated_by', value: 'otherwords' };

export const isOneLine = (text: string): boolean => !/[\p{Cc}\p{Zl}\p{Zp}\ufffe\uffff]/u.test(text);

export const newlineOf = (text: string): string => /\r\n|\n|\r/.exec(text)?.[0] ?? '\n';

/** A whole document, cut where each example's additions go. */
export function cut(text: string, places: { offset: number; example: Example }[]): Piece[] {
  const pieces = places.map(({ offset, example }, index) => ({
    raw: text.slice(places[index - 1]?.offset ?? 0, offset),
    example,
  }));
  return [...pieces, { raw: text.slice(places.at(-1)?.offset ?? 0) }];
}
