// How candidates are written. A sentence goes on to the next round only while it has too few paraphrases.

import type { Strategy } from '../decoding/hypothesis.ts';
import { widestGroup } from '../decoding/sampling.ts';
import { spread } from '../decoding/spread.ts';
import { type Guide, type GuideRequest, guideFor } from '../text/guide.ts';

export interface Round {
  strategy: Strategy;
  /** A model that cannot be steered ignores it. */
  guide: Guide;
}

/** Keeping the source's words is safest, so it is tried first. What the user asks for overrides these. */
const leanings: GuideRequest[] = [{ words: 'same' }, { words: 'same', syntax: 'different' }, {}];

/** Tokens far less likely than the best one mostly spell words that do not exist. */
const search = { allowance: 0.55, penalty: 1.5, minShare: 0.03, noise: 0.1 };

export function roundsFor({ n, seed, syntax, words }: GuideRequest & { n: number; seed: number }): Round[] {
  const candidates = 2 * n + 6;
  const strategy = spread({ ...search, seed, outputs: Math.min(candidates, widestGroup) });
  const rounds = leanings.map((leaning) => ({
    strategy,
    guide: guideFor({ syntax: syntax ?? leaning.syntax, words: words ?? leaning.words }),
  }));
  return Array.from({ length: Math.ceil(candidates / widestGroup) }, () => rounds).flat();
}
