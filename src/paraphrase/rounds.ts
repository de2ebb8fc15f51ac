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

const spare = 3;
const attempts = 3;

export function roundsFor({ n, seed, ...request }: GuideRequest & { n: number; seed: number }): Round[] {
  const outputs = Math.min(n + spare, widestGroup);
  const round = {
    strategy: spread({ outputs, seed, allowance: 0.5, penalty: 1, minShare: 0.03, noise: 0.2 }),
    guide: guideFor(request),
  };
  return Array(attempts * Math.ceil((n + spare) / outputs)).fill(round);
}
