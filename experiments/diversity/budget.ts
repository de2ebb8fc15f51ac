// Every method gets the same time. A short trial finds how many steps fit into it.

import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { readJson, writeJson } from '../../src/files.ts';
import { seededRandom, shuffled } from '../../src/random.ts';
import type { LabelledPair } from '../../src/training/corpus.ts';
import { train } from '../../src/training/index.ts';
import type { Recipe } from './settings.ts';

/** A model writes its own outputs every 32 steps, so the timed steps span whole cycles, once it has warmed up. */
const [firstTimed, lastTimed] = [16, 112];
const adversarialShare = 0.4;
/** Enough to fill the vocabulary and to keep an epoch's validation out of the timing, yet quick to label with guides. */
const trialPairs = 20_000;

type Steps = Pick<Recipe, 'steps' | 'adversarialSteps'>;

/** The answer is kept beside `out`, so that a run which resumes is the same run. */
export async function stepsWithin(minutes: number, recipe: Recipe, out: string): Promise<Steps> {
  const [file, trial] = [`${out}.steps`, `${out}.trial`];
  if (existsSync(file)) return (await readJson(file)) as Steps;
  const hasTwoStages = recipe.method === 'diversify';
  const milliseconds: Record<string, number> = {};
  await rm(trial, { recursive: true, force: true });
  await train({
    ...recipe,
    pairs: shuffled(recipe.pairs as LabelledPair[], seededRandom('trial')).slice(0, trialPairs),
    out: trial,
    steps: lastTimed + 1,
    ...(hasTwoStages && { adversarialSteps: lastTimed + 1 }),
    onProgress({ stage, step }) {
      if (step === firstTimed) milliseconds[stage] = -performance.now();
      if (step === lastTimed) milliseconds[stage] += performance.now();
    },
  });
  await rm(trial, { recursive: true });
  const fitting = (stage: string, share: number): number =>
    Math.ceil((share * minutes * 60_000 * (lastTimed - firstTimed)) / milliseconds[stage]);
  const steps = hasTwoStages
    ? { steps: fitting('guide', 1 - adversarialShare), adversarialSteps: fitting('adversarial', adversarialShare) }
    : { steps: fitting('pairs', 1) };
  await writeJson(file, steps);
  return steps;
}
