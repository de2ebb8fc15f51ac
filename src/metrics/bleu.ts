// BLEU (Papineni et al. 2002), from 0 to 1: statistics per sentence, which add up over a corpus, then one formula.
import { sum } from './arithmetic.ts';
import { clippedMatches, ngramsOf } from './ngrams.ts';
import type { Tokens } from './tokens.ts';

/** sacreBLEU smooths an order with no match. NLTK does not, and counts an n-gram even in a sentence too short for one. */
export type BleuVariant = 'sacrebleu' | 'nltk';
export type BleuOrder = 1 | 2 | 3 | 4;

const MAX_ORDER = 4;
/** The sentence count, the output's length, the nearest reference's length, then matches and n-grams for each order. */
const WIDTH = 3 + 2 * MAX_ORDER;
// Yu et al. round BLEU-3's weights.
const YU_TRIGRAM_WEIGHTS = [0.33, 0.33, 0.34];

function nearestLength(length: number, references: readonly Tokens[]): number {
  return references
    .map((reference) => reference.length)
    .reduce((best, other) => ((Math.abs(other - length) - Math.abs(best - length) || other - best) < 0 ? other : best));
}

export function bleuStatistics(output: Tokens, references: readonly Tokens[], variant: BleuVariant): number[] {
  const statistics = [1, output.length, nearestLength(output.length, references)];
  for (const ngrams of ngramsOf([output, ...references], MAX_ORDER)) {
    statistics.push(clippedMatches(ngrams), Math.max(ngrams.sentences[0].length, variant === 'nltk' ? 1 : 0));
  }
  return statistics;
}

function corpusBleu(totals: readonly number[], order: BleuOrder, variant: BleuVariant): number {
  const [, outputLength, referenceLength, ...counts] = totals;
  if (counts[0] === 0) return 0;
  let logScore = Math.min(0, 1 - referenceLength / outputLength);
  let smoothed = 1;
  for (let index = 0; index < order; index++) {
    const [matches, ngrams] = counts.slice(2 * index);
    if (ngrams === 0 || (matches === 0 && variant === 'nltk')) return 0;
    if (matches === 0) smoothed /= 2;
    const weight = variant === 'nltk' && order === 3 ? YU_TRIGRAM_WEIGHTS[index] : 1 / order;
    logScore += weight * Math.log((matches || smoothed) / ngrams);
  }
  return Math.exp(logScore);
}

/**
 * BLEU from statistics summed over a corpus. Where sources have several outputs, lay their statistics end to end before
 * summing: the first outputs are then scored as one corpus, the second as another, and the scores averaged by size.
 */
export function bleu(totals: readonly number[], order: BleuOrder, variant: BleuVariant): number {
  const slots = Array.from({ length: totals.length / WIDTH }, (_, slot) =>
    totals.slice(slot * WIDTH, (slot + 1) * WIDTH),
  );
  return sum(slots.map((slot) => slot[0] * corpusBleu(slot, order, variant))) / sum(slots.map((slot) => slot[0]));
}

/** For mBLEU: each output against the other outputs of its source. A lone output adds nothing. */
export function siblingStatistics(outputs: readonly Tokens[], variant: BleuVariant): number[] {
  if (outputs.length < 2) return [];
  return outputs.flatMap((output, slot) => bleuStatistics(output, outputs.toSpliced(slot, 1), variant));
}

/** i-BLEU (Sun and Zhou 2012): nearness to the references, less a penalty for copying the source. */
export function iBleu(referenceBleu: number, selfBleu: number, alpha: number): number {
  return alpha * referenceBleu - (1 - alpha) * selfBleu;
}
