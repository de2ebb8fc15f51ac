import { sum } from '../metrics/arithmetic.ts';
import type { Tokeniser } from './tokeniser.ts';

const functionWord =
  /^(?:the|and|you|your|my|what|how|with|this|that|it|of|can|are|have|please|from|does|not|where|when|why|who|which|there)$/;
const leastKnownShare = 0.7;

/** Whether an English tokeniser has it in lower case, whole or nearly so. */
export function isCommon(word: string, tokeniser: Tokeniser): boolean {
  return tokeniser.encode(word.toLowerCase()).length <= (word.length < 7 ? 1 : 2);
}

/** Whether an English tokeniser knows most of a text's words. Capitalised ones may be names, which count for nothing. */
export function isEnglish(text: string, tokeniser: Tokeniser): boolean {
  const words = Array.from(text.matchAll(/(?<!['’\p{L}\p{N}])[\p{L}\p{M}]+/gu), ([word]) => word);
  const isKnown = (word: string): boolean => isCommon(word, tokeniser);
  const counted = words.filter(
    (word, index) => !/\p{Lu}/u.test(word) || (index === 0 && word.length > 1 && isKnown(word)),
  );
  if (counted.some((word) => functionWord.test(word.toLowerCase()))) return true;
  const letters = (some: string[]): number => sum(some.map(({ length }) => length));
  return counted.length > 0 && letters(counted.filter(isKnown)) >= leastKnownShare * letters(counted);
}
