// The pairs that a steered model learns from: labelled with their guides, joined by negatives, and balanced.

import { withNegatives } from '../formats/negatives.ts';
import type { Pair } from '../formats/pairs.ts';
import type { TokenPair } from '../methods/objective.ts';
import { seededRandom, shuffled } from '../random.ts';
import { type Guide, guideLabeller } from '../text/guide.ts';
import { loadTemplatePredictor } from '../text/template-file.ts';
import type { Tokenised } from './corpus.ts';
import type { DiversifySettings } from './settings.ts';

export interface GuidedPair extends TokenPair {
  guide: Guide;
}

/** A rare guide's paraphrases are repeated up to this share of all, but none more often than this. */
const [leastShare, mostRepeats] = [1 / 8, 6];

export function balanced(pairs: readonly GuidedPair[], seed: number): GuidedPair[] {
  const paraphrases = pairs.filter(({ guide: [sem] }) => sem === 1);
  const repeats = ['1,0,0', '1,0,1', '1,1,0', '1,1,1'].flatMap((kind) => {
    const members = shuffled(
      paraphrases.filter(({ guide }) => guide.join() === kind),
      seededRandom('balance', seed),
    );
    const wanted = Math.min(Math.ceil(leastShare * paraphrases.length), mostRepeats * members.length);
    return Array.from({ length: Math.max(wanted - members.length, 0) }, (_, index) => members[index % members.length]);
  });
  return [...pairs, ...repeats];
}

/** `rows` may hold the user's own negatives, labelled 0. */
export async function guidedPairs(
  rows: readonly Tokenised[],
  { guide, negatives, bothWays }: DiversifySettings,
  seed: number,
): Promise<GuidedPair[]> {
  const tokensOf = new Map(
    rows.flatMap(({ source, target, tokens }) => [[source, tokens.source] as const, [target, tokens.target] as const]),
  );
  const guideOf = guideLabeller(await loadTemplatePredictor());
  const chosen = negatives
    ? withNegatives(rows, seededRandom('negatives', seed))
    : rows.filter(({ label }) => label !== 0);
  const pairs = (chosen as (Pair & { label?: number })[]).map(({ source, target, label }) => ({
    source: tokensOf.get(source) as number[],
    target: tokensOf.get(target) as number[],
    guide: guideOf(source, target, label),
  }));
  const reversed = bothWays ? pairs.map((pair) => ({ ...pair, source: pair.target, target: pair.source })) : [];
  const all = [...pairs, ...reversed];
  return guide ? balanced(all, seed) : all;
}
