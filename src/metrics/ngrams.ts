import type { Tokens } from './tokens.ts';

/** The n-grams of one order in some sentences, as numbers from 0 to `distinct` - 1. Equal n-grams get equal numbers. */
export interface Ngrams {
  sentences: number[][];
  distinct: number;
}

/** Where a word stands, and where it stood the time before. */
interface Occurrence {
  sentence: number;
  position: number;
  earlier: Occurrence | undefined;
}

/**
 * Extends each n-gram by a word. Two longer n-grams are equal when they end in the same word and have the same prefix,
 * so going through the text word by word numbers them with neither strings nor hashing.
 */
function lengthen(prefixes: Ngrams, prefixLength: number, occurrences: Occurrence[]): Ngrams {
  const sentences = prefixes.sentences.map((ngrams) => ngrams.slice(1));
  const numberAfter: number[] = new Array(prefixes.distinct);
  let distinct = 0;
  for (const latest of occurrences) {
    const firstOfWord = distinct;
    for (let at: Occurrence | undefined = latest; at; at = at.earlier) {
      const start = at.position - prefixLength;
      if (start < 0) continue;
      const prefix = prefixes.sentences[at.sentence][start];
      if ((numberAfter[prefix] ?? -1) < firstOfWord) numberAfter[prefix] = distinct++;
      sentences[at.sentence][start] = numberAfter[prefix];
    }
  }
  return { sentences, distinct };
}

/** The n-grams of orders 1 to `maxOrder`. */
export function ngramsOf(sentences: readonly Tokens[], maxOrder: number): Ngrams[] {
  const vocabulary = new Map<string, number>();
  const occurrences: Occurrence[] = [];
  const words = sentences.map((tokens, sentence) =>
    tokens.map((token, position) => {
      const word = vocabulary.get(token) ?? occurrences.length;
      if (word === occurrences.length) vocabulary.set(token, word);
      occurrences[word] = { sentence, position, earlier: occurrences[word] };
      return word;
    }),
  );
  const orders = [{ sentences: words, distinct: vocabulary.size }];
  while (orders.length < maxOrder) orders.push(lengthen(orders[orders.length - 1], orders.length, occurrences));
  return orders;
}

/** How many n-grams of the first sentence are in the others, each at most as often as any one of them has it. */
export function clippedMatches({ sentences, distinct }: Ngrams): number {
  const allowed: number[] = new Array(distinct);
  for (let other = 1; other < sentences.length; other++) {
    const counts: number[] = new Array(distinct);
    for (const ngram of sentences[other]) {
      counts[ngram] = (counts[ngram] ?? 0) + 1;
      allowed[ngram] = Math.max(allowed[ngram] ?? 0, counts[ngram]);
    }
  }
  let matches = 0;
  for (const ngram of sentences[0])
    if ((allowed[ngram] ?? 0) > 0) {
      allowed[ngram]--;
      matches++;
    }
  return matches;
}
