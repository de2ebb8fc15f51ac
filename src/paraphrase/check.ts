// Rules that a candidate must pass whatever the model thinks of it.

import { wordsOf } from '../text/words.ts';

/** Anything with a digit in it, and addresses: QX-71, $1,204.50, 14%, ana@example.com. */
const literal = /\S*(?:\p{Nd}|@\w|:\/\/)\S*/gu;
/** A capital that does not merely start a sentence: Tartu, NASA, iPad. */
const name = /(?<=[\p{L}\p{N},] )\p{Lu}[\p{L}\p{M}]+|(?<!\p{L})\p{L}+\p{Lu}\p{L}*/gu;
const negation = /^(?:no|not|never|none|nor|neither|nothing|nobody|nowhere|without|cannot|unable|.+n't)$/;

function literalsOf(text: string): string {
  // In scripts without spaces, the letters around a number are not part of it.
  const spaced = text.replace(/[\p{Lo}。，、？！]/gu, ' ');
  return (spaced.match(literal) ?? [])
    .map((found) => found.replace(/^["'(]+|["').,;:!?]+$/g, ''))
    .sort()
    .join(' ');
}

function hasNamesOf(text: string, other: string): boolean {
  const words = new Set(other.match(/[\p{L}\p{M}]+/gu));
  return (text.match(name) ?? []).every((found) => words.has(found));
}

function isNegated(text: string): boolean {
  return wordsOf(text).some((word) => negation.test(word));
}

/** How often the most repeated pair of neighbouring words occurs. */
function repetition(text: string): number {
  const counts = new Map<string, number>();
  const words = wordsOf(text);
  for (const [index, word] of words.entries()) {
    const pair = `${words[index - 1]} ${word}`;
    counts.set(pair, (counts.get(pair) ?? 0) + (words[index - 1] === word ? 2 : 1));
  }
  return Math.max(1, ...counts.values());
}

export function keepsTheFacts(source: string, candidate: string, keep: readonly string[]): boolean {
  const occurrences = (text: string, kept: string): number => text.split(kept).length - 1;
  return (
    keep.every((kept) => !source.includes(kept) || occurrences(candidate, kept) === occurrences(source, kept)) &&
    literalsOf(candidate) === literalsOf(source) &&
    hasNamesOf(source, candidate) &&
    isNegated(candidate) === isNegated(source) &&
    repetition(candidate) <= repetition(source)
  );
}
