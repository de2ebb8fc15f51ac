// A copy is the easiest latent to reconstruct from, and reconstructing from copies teaches a model to copy more. So a
// near-copy is learnt from another start token, which decoding never uses. It still teaches words and grammar, but not
// what to write when asked for a paraphrase.

import type { TokenPair } from './objective.ts';

/** The share of the two texts' tokens that follow the same token in the other text. A word moved is not copied. */
export function copiedShare({ source, target }: TokenPair): number {
  const bigramsOf = (tokens: number[]): string[] =>
    tokens.slice(0, -1).map((token, at) => `${tokens[at - 1]} ${token}`);
  const sides = [bigramsOf(source), bigramsOf(target)];
  const copied = sides.flatMap((bigrams, side) => bigrams.filter((bigram) => sides[1 - side].includes(bigram)));
  return copied.length / Math.max(sides.flat().length, 1);
}

/** A half; or more, where that would leave fewer than half of the pairs to teach paraphrasing. */
export function usualCopyLimit(pairs: readonly TokenPair[]): number {
  const shares = Float64Array.from(pairs, copiedShare).sort();
  return Math.max(shares[shares.length >> 1], 0.5);
}

export function marked(pairs: readonly TokenPair[], copyLimit: number): TokenPair[] {
  return pairs.map((pair) => ({ ...pair, isNearCopy: copiedShare(pair) > copyLimit }));
}
