// How candidates are written. A sentence goes on to the next round only while it has too few paraphrases.

import type { Strategy } from '../decoding/hypothesis.ts';
import { widestGroup } from '../decoding/sampling.ts';
import { spread } from '../decoding/spread.ts';
import { type Guide, type GuideRequest, guideFor } from '../text/guide.ts';

export interface Round {
  strategy: Strategy;
  /** A model that cannot be steered ignores it. */
  guide: Guide;
  /** It is for sentences that have fewer paraphrases than this. */
  below: number;
}

/**
 * Keeping the source's words is safest, so it is tried first, and what the user asks for overrides these guides. A reward
 * for its terms makes outputs more alike, so that is kept for sentences which the model finds hard.
 */
const attempts: (GuideRequest & { reward: number })[] = [
  { words: 'same', reward: 0 },
  { words: 'same', syntax: 'different', reward: 0 },
  { words: 'same', syntax: 'same', reward: 0.5 },
  { syntax: 'different', reward: 1 },
];

/** Tokens far less likely than the best one mostly spell words that do not exist. */
const search = { allowance: 0.45, penalty: 1, minShare: 0.03 };
/** At seed 0 the search has no noise. Any other trades a little quality for variety. */
const noiseOfSeeds = 0.3;

export function roundsFor({ n, seed, syntax, words }: GuideRequest & { n: number; seed: number }): Round[] {
  const candidates = 2 * n + 6;
  const common = { ...search, seed, noise: seed === 0 ? 0 : noiseOfSeeds, outputs: Math.min(candidates, widestGroup) };
  const rounds = attempts.map(({ reward, ...leaning }) => ({
    strategy: spread({ ...common, reward }),
    guide: guideFor({ syntax: syntax ?? leaning.syntax, words: words ?? leaning.words }),
    below: n,
  }));
  // Without the penalty, it finds the safest wordings, however little they change.
  const lastResort = {
    strategy: spread({ ...common, penalty: 0, reward: 1 }),
    guide: guideFor({ syntax, words }),
    below: 1,
  };
  return [...Array.from({ length: Math.ceil(candidates / widestGroup) }, () => rounds).flat(), lastResort];
}
