// Dist-1, 2 and 3 (Li et al. 2016), from 0 to 1. No n-gram crosses from one sentence to the next.
import { sum } from './arithmetic.ts';
import { ngramsOf } from './ngrams.ts';
import type { Tokens } from './tokens.ts';

const MAX_ORDER = 3;

/** Distinct n-grams over all tokens, for a whole test set. It falls as the test set grows. */
export function pooledDistinct(outputs: readonly Tokens[]): number[] {
  const tokens = sum(outputs.map((output) => output.length));
  return ngramsOf(outputs, MAX_ORDER).map(({ distinct }) => distinct / Math.max(tokens, 1));
}

/** Distinct n-grams over all n-grams, for the outputs of one source. */
export function distinctWithin(outputs: readonly Tokens[]): number[] {
  return ngramsOf(outputs, MAX_ORDER).map(
    ({ sentences, distinct }) => distinct / Math.max(sum(sentences.map((ngrams) => ngrams.length)), 1),
  );
}
