// How candidates are written. A sentence goes on to the next round only while it has too few paraphrases.

import { beam } from '../decoding/beam.ts';
import type { Strategy } from '../decoding/hypothesis.ts';
import { samplingGroups, widestGroup } from '../decoding/sampling.ts';
import { seededRandom } from '../random.ts';

const temperatures = [0.6, 1];
/** Tokens far less likely than the best one mostly spell words that do not exist. */
const minShare = 0.05;
const staleShare = 0.5;

/** Beam search finds the safest wordings, and sampling then leans away from them. `guides` share each round. */
export function roundsFor(n: number, seed: number, guides: number): Strategy[][] {
  const samples = Math.ceil(Math.max(8, 2 * n + 2) / guides);
  const sampled = temperatures.map((temperature, round) =>
    samplingGroups({ samples, seed: seededRandom(seed, round)(), temperature, topK: 10, minShare, staleShare }),
  );
  return [[beam(Math.min(samples, widestGroup))], ...sampled];
}
