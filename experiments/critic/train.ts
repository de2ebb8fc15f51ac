// Rebuilds the embedded critic: npx tsx experiments/critic/train.ts DATA OUT [THREADS]

import { equivalence } from '../../src/methods/equivalence.ts';
import { saveModel } from '../../src/model/folder.ts';
import type { StoredCritic } from '../../src/model/stored-model.ts';
import { critics } from '../../src/networks/families.ts';
import { inPrecision } from '../../src/networks/weight-arrays.ts';
import { Critic } from '../../src/paraphrase/critic.ts';
import { epochBatches } from '../../src/training/batches.ts';
import { Learner } from '../../src/training/learner.ts';
import { rateFactor } from '../../src/training/schedule.ts';
import { importBase, trimmed } from './base.ts';
import { fitCalibration } from './calibrate.ts';
import { criticMix } from './mix.ts';

const [data, out, threads] = process.argv.slice(2);
if (!out) throw new Error('Usage: train.ts DATA OUT [THREADS]');
const runtime = { threads: Number(threads) || undefined };
const recipe = { adapters: 8, precision: 'int8', dropout: 0, clip: 1, weightDecay: 0, seed: 0 } as const;
const [pieces, batchSize, peakRate] = [22_000, 16, 7e-4];

const { train, held } = await criticMix(data);
const texts = train.flatMap(({ source, target }) => [source, target]);
const base = await trimmed(await importBase(), texts, pieces);
const untrained = await Critic.create(base, runtime);

// A loose label alone would teach the critic to overlook a dropped detail, so the base has half the say.
const loose = train.filter(({ isLoose }) => isLoose);
for (const [row, meaning] of (await untrained.meanings(loose)).entries()) loose[row].label = (1 + meaning) / 2;

const pairs = train.map((pair) => ({ ...untrained.encode(pair), label: pair.label }));
const batches = epochBatches(pairs, batchSize, recipe.seed, 0);
const learner = await Learner.of(critics, base, equivalence, { ...recipe, ...runtime });
let recentLoss = 0;
for (const [index, batch] of batches.entries()) {
  const step = index + 1;
  const loss = await learner.step(batch, step, peakRate * rateFactor('linear', 0.05, step, batches.length));
  if (Number.isNaN(loss)) throw new Error(`The loss stopped being finite at step ${step}.`);
  recentLoss += (loss - recentLoss) / Math.min(step, 100);
  if (step % 100 === 0) console.error(`step ${step} of ${batches.length}, loss ${recentLoss.toFixed(3)}`);
}

const weights = await inPrecision((await learner.model()).weights, critics.specs(base.config.network), 'int8');
const trained: StoredCritic = { ...base, weights };
const meanings = await (await Critic.create(trained, runtime)).meanings(held);
trained.config.calibration = fitCalibration(
  meanings,
  held.map(({ label }) => label),
);
await saveModel(out, trained);
