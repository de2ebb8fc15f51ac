// Rebuilds the embedded generator into WORK/int8. Run it again to resume.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { wholeNumber } from '../../src/cli/options.ts';
import { writeJson } from '../../src/files.ts';
import { saveModel } from '../../src/model/folder.ts';
import { quantise } from '../../src/model/quantise.ts';
import type { TrainOptions } from '../../src/training/index.ts';
import { recordPath, timedTraining } from '../runner.ts';
import { baseModel } from './base.ts';
import { allowedDirections, mixes, rawTexts, trainingMix } from './mix.ts';

const command = new Command('npx tsx experiments/default-model/train.ts')
  .argument('<data>', 'holds the corpora of docs/model-card.md')
  .argument('<work>', 'for the models')
  .addOption(new Option('--mix <name>').choices(Object.keys(mixes)).default('commercial'))
  .option('--pilot <pairs>', 'only the first stage, on this many pairs', wholeNumber(100))
  .option('--threads <count>', 'to train on', wholeNumber(1))
  .parse();
const [{ mix, pilot, threads }, [data, folder]] = [command.opts(), command.args];
const work = pilot ? join(folder, `pilot-${mix}-${pilot}`) : folder;

// Dropout would only cost time, in so few passes.
const common = { adapters: 32, dropout: 0, learningRate: 0.002, validateEvery: 1000 };

const stages: Record<string, () => Promise<Omit<TrainOptions, 'out'>>> = {
  dual: async () => ({ method: 'dual', epochs: 1, pairs: await trainingMix(data, mix, pilot ?? 70_000, 'dual') }),
  semi: async () => ({
    pairs: await trainingMix(data, mix, 4000, 'semi'),
    unlabelled: await rawTexts(data),
    epochs: 0,
    priorEpochs: 1,
    semiSteps: 100,
    batchSize: 16,
    copyPenalty: 0,
    learningRate: 0.0002,
  }),
  steered: async () => ({
    method: 'diversify',
    pairs: allowedDirections(await trainingMix(data, mix, 140_000, 'steered')),
    bothWays: false,
    negatives: false,
    batchSize: 64,
    steps: 3400,
    adversarialSteps: 160,
    copyPenalty: 1,
    learningRate: 0.0015,
    validateEvery: 500,
  }),
};

const base = join(work, 'base');
if (!existsSync(join(base, 'config.json'))) {
  const pairs = await trainingMix(data, mix, Number.POSITIVE_INFINITY, 'base');
  await saveModel(base, await baseModel([...pairs.flatMap(Object.values), ...(await rawTexts(data))]));
}
let from = base;
for (const [name, recipe] of Object.entries(stages).slice(0, pilot ? 1 : undefined)) {
  const record = recordPath(name, work);
  if (!existsSync(record))
    await writeJson(
      record,
      await timedTraining(name, { ...common, from, ...(await recipe()) }, { data, work, threads }),
    );
  from = join(work, name);
}
await quantise(from, join(work, 'int8'));
