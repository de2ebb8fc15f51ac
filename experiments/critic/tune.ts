import type { RuntimeOptions } from '../../src/engine/runtime.ts';
import { equivalence, type JudgedPair } from '../../src/methods/equivalence.ts';
import type { StoredCritic } from '../../src/model/stored-model.ts';
import { critics } from '../../src/networks/families.ts';
import { inPrecision } from '../../src/networks/weight-arrays.ts';
import { Critic } from '../../src/paraphrase/critic.ts';
import { epochBatches } from '../../src/training/batches.ts';
import { Learner } from '../../src/training/learner.ts';
import { rateFactor } from '../../src/training/schedule.ts';
import type { Labelled } from './mix.ts';

const recipe = { adapters: 16, precision: 'int8', dropout: 0, clip: 1, weightDecay: 0, seed: 0 } as const;
const batchSize = 16;

/** One pass over `pairs`, on fresh adapters. The result is in int8. */
export async function tuned(
  start: StoredCritic,
  pairs: readonly Labelled[],
  peakRate: number,
  runtime: RuntimeOptions,
): Promise<StoredCritic> {
  const reader = await Critic.create(start, runtime);
  const judged = pairs.map(
    (pair): JudgedPair => ({ ...reader.encode(pair), labels: [pair.label, pair.natural, pair.naturalSource] }),
  );
  const batches = epochBatches(judged, batchSize, recipe.seed, 0);
  const learner = await Learner.of(critics, start, equivalence, { ...recipe, ...runtime });
  let recentLoss = 0;
  for (const [index, batch] of batches.entries()) {
    const step = index + 1;
    const loss = await learner.step(batch, step, peakRate * rateFactor('linear', 0.05, step, batches.length));
    if (Number.isNaN(loss)) throw new Error(`The loss stopped being finite at step ${step}.`);
    recentLoss += (loss - recentLoss) / Math.min(step, 100);
    if (step % 100 === 0) console.error(`step ${step} of ${batches.length}, loss ${recentLoss.toFixed(3)}`);
  }
  const specs = critics.specs(start.config.network);
  return { ...start, weights: await inPrecision((await learner.model()).weights, specs, 'int8') };
}
