// Rules that a candidate must pass whatever the model thinks of it.

import { wordsOf } from '../text/words.ts';

/** Anything with a digit in it, and addresses: QX-71, $1,204.50, 14%, ana@example.com. */
const literal = /\S*(?:\p{Nd}|@\w|:\/\/)\S*/gu;
/** A capital that does not merely start a sentence: Tartu, NASA, iPad. */
const name = /(?<=[\p{L}\p{N},] )\p{Lu}[\p{L}\p{M}]+|(?<!\p{L})\p{L}+\p{Lu}\p{L}*/gu;
const negation = /^(?:no|not|never|none|nor|neither|nothing|nobody|nowhere|without|cannot|unable)$/;

function literalsOf(text: string): string {
  // In scripts without spaces, the letters around a number are not part of it.
  const spaced = text.replace(/[\p{Lo}。，、？！]/gu, ' ');
  return (spaced.match(literal) ?? [])
    .map((found) => found.replace(/^["'(]+|["').,;:!?]+$/g, ''))
    .sort()
    .join(' ');
}

const namesOf = (text: string): string[] => text.match(name) ?? [];

/** The source's names are spelt as they were, and the candidate brings none of its own. */
function keepsNames(source: string, candidate: string): boolean {
  const written = new Set(candidate.match(/[\p{L}\p{M}]+/gu));
  const known = source.toLowerCase();
  return (
    namesOf(source).every((found) => written.has(found)) &&
    namesOf(candidate).every((found) => known.includes(found.toLowerCase()))
  );
}

/** Whether a word of `text` lost its negative prefix in `other`, as in unlocked and locked. */
function losesPrefix(text: string, other: string): boolean {
  const [words, otherWords] = [wordsOf(text), wordsOf(other)];
  return words.some((word) => {
    const root = word.replace(/^(?:un|dis|non|in|im|il|ir|de)(?=.{4})/, '');
    return !words.includes(root) && otherWords.includes(root) && !otherWords.includes(word);
  });
}

function isNegated(text: string): boolean {
  return /n['’]t\b/i.test(text) || wordsOf(text).some((word) => negation.test(word));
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
    keepsNames(source, candidate) &&
    !losesPrefix(source, candidate) &&
    !losesPrefix(candidate, source) &&
    isNegated(candidate) === isNegated(source) &&
    repetition(candidate) <= repetition(source)
  );
}
