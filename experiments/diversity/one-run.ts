// Trains one method on one corpus, and records its sets for the test sources.

import { join } from 'node:path';
import type { Example } from '../../src/evaluation/index.ts';
import { writeJson } from '../../src/files.ts';
import { loadModel } from '../../src/model/folder.ts';
import { type Place, recordPath, type Training, timedTraining } from '../runner.ts';
import { stepsWithin } from './budget.ts';
import { examplesOf, trainingData } from './corpora.ts';
import { referenceFedOutputs } from './reference-fed.ts';
import { type Sets, setsOf } from './sets.ts';
import { common, methods, nameOf, oneWayCorpora } from './settings.ts';

export interface Plan extends Place {
  minutes: number;
  /** `valid` is for pilots. */
  part: string;
  sources: number;
}

export interface RunRecord extends Partial<Training>, Sets {
  examples: Example[];
  isGuided?: boolean;
  /** Of a reference-fed row: the nats that z holds of a reference. Near 0, there is nothing to leak. */
  kl?: number;
}

async function recordOf(name: string, plan: Plan): Promise<RunRecord> {
  const { data, work, device, threads } = plan;
  const [corpus, methodName] = name.split('_');
  const method = methods[methodName];
  const examples = await examplesOf(data, corpus, plan.part, plan.sources);
  if ('referenceFed' in method) {
    const model = await loadModel(join(work, nameOf(corpus, method.referenceFed)));
    return { examples, ...(await referenceFedOutputs(model, examples, plan)) };
  }
  const recipe = { ...common, ...method.recipe, ...(await trainingData(data, corpus)) };
  if (recipe.method === 'diversify' && oneWayCorpora.includes(corpus)) recipe.bothWays = false;
  const timed = join(work, nameOf(corpus, method.stepsOf ?? methodName));
  const steps = await stepsWithin(plan.minutes, { ...recipe, device, threads }, timed);
  const training = await timedTraining(name, { ...recipe, ...steps }, plan);
  const sources = examples.map(({ source }) => source);
  const sets = await setsOf(await loadModel(join(work, name)), sources, method.strategy, plan);
  return { ...training, ...sets, examples, isGuided: recipe.method === 'diversify' && recipe.guide !== false };
}

export async function carryOut(name: string, plan: Plan): Promise<void> {
  await writeJson(recordPath(name, plan.work), await recordOf(name, plan));
}
