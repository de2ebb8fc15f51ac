// METEOR (Lavie and Agarwal 2007) as NLTK computes it, which is not Meteor 1.5.

import { memoised } from '../memoised.ts';
import { porterStem } from './porter.ts';
import type { Tokens } from './tokens.ts';

const PRECISION_WEIGHT = 0.9;
const PENALTY_EXPONENT = 3;
const MAX_PENALTY = 0.5;

export type Synonyms = (word: string) => ReadonlySet<string>;

/** Gives a function that scores one lower-case output against one reference, from 0 to 1. */
export function meteorScorer(synonymsOf: Synonyms): (output: Tokens, reference: Tokens) => number {
  const stemOf = memoised(porterStem);
  const synonyms = memoised(synonymsOf);
  return (output, reference) => {
    const outputStems = output.map(stemOf);
    const referenceStems = reference.map(stemOf);
    const passes = [
      (from: number, to: number): boolean => output[from] === reference[to],
      (from: number, to: number): boolean => outputStems[from] === referenceStems[to],
      // NLTK looks up the stem, not the word.
      (from: number, to: number): boolean => synonyms(outputStems[from]).has(referenceStems[to]),
    ];
    const partners = new Map<number, number>();
    const taken = reference.map(() => false);
    for (const agree of passes) {
      for (let from = output.length - 1; from >= 0; from--) {
        if (partners.has(from)) continue;
        const to = taken.findLastIndex((isTaken, candidate) => !isTaken && agree(from, candidate));
        if (to < 0) continue;
        partners.set(from, to);
        taken[to] = true;
      }
    }
    if (partners.size === 0) return 0;
    const chunks = [...partners].filter(([from, to]) => partners.get(from - 1) !== to - 1).length;
    const fMean = partners.size / (PRECISION_WEIGHT * reference.length + (1 - PRECISION_WEIGHT) * output.length);
    return fMean * (1 - MAX_PENALTY * (chunks / partners.size) ** PENALTY_EXPONENT);
  };
}
