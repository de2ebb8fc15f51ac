// Both sides start from the same weights and take the same batches at the same rates, with `train`'s defaults.

import type { Arrays } from '../../src/engine/array.ts';
import type { Pair } from '../../src/formats/pairs.ts';
import type { TokenPair } from '../../src/methods/objective.ts';
import { highest, sum } from '../../src/metrics/arithmetic.ts';
import { loadModel, loadTokeniser, saveModel } from '../../src/model/folder.ts';
import { writeSafetensors } from '../../src/model/safetensors.ts';
import type { StoredModel } from '../../src/model/stored-model.ts';
import { transformersName } from '../../src/model/t5.ts';
import { newModel } from '../../src/model/vocabulary.ts';
import { initialWeights, weightSpecs } from '../../src/networks/weight-arrays.ts';
import { adapterSpecs } from '../../src/networks/weights.ts';
import { batchesByLength, epochBatches } from '../../src/training/batches.ts';
import { tokenisePairs } from '../../src/training/corpus.ts';
import { rateFactor } from '../../src/training/schedule.ts';
import { type RunOptions, resolveSettings, type Settings } from '../../src/training/settings.ts';
import { rounded } from '../figures.ts';
import { checkpoint, nodeSide, pythonSide, pytorchSettings, stored } from './programs.ts';
import { type Figure, type Quality, type Row, speedRow } from './rows.ts';
import { atItsBest, type Measured, runSide, type Side, type Work } from './runner.ts';
import type { TrainingJob, TrainingTiming } from './sides/job.ts';
import type { Context } from './task.ts';

const tolerance = 0.01;
/** In so short a run, the default share would reach the peak rate in a step or two. */
const warmup = 0.25;

async function startingModel(pairs: readonly Pair[], { width, plain, seed }: Settings): Promise<[string, StoredModel]> {
  if (!width) return [checkpoint, await loadModel(checkpoint)];
  const texts = pairs.flatMap(({ source, target }) => [source, target]);
  const model = newModel(await loadTokeniser(checkpoint), texts, { width, plain, seed });
  await saveModel(stored('scratch'), model);
  return [stored('scratch'), model];
}

/** Our adapters' first values, under PEFT's names. */
async function writeAdapters({ config: { network } }: StoredModel, { adapters, seed }: Settings): Promise<string> {
  const arrays: Arrays = {};
  for (const spec of weightSpecs(network).filter(({ role }) => role === 'matrix')) {
    const { down } = adapterSpecs(spec, adapters);
    const name = transformersName(spec.name, network).replace(/weight$/, 'lora_A.default.weight');
    arrays[name] = initialWeights([down], seed)[down.name];
  }
  const file = stored('adapters.safetensors');
  await writeSafetensors(file, { arrays, metadata: {} });
  return file;
}

/** One more step than `timed`. The first, which is not timed, has the largest batch, to touch all the memory needed. */
function stepsOf(pairs: readonly TokenPair[], timed: number, options: Settings): TrainingJob['steps'] {
  const batches = epochBatches(pairs, options.batchSize, options.seed, 0).slice(0, timed + 1);
  const sizes = batches.map((batch) => batch.length * highest(batch.map(({ target }) => target.length)));
  batches.unshift(...batches.splice(sizes.indexOf(highest(sizes)), 1));
  return batches.map((batch, index) => ({
    batch,
    rate: options.learningRate * rateFactor(options.schedule, options.warmup, index + 1, batches.length),
  }));
}

function lossQuality({ losses: ours }: TrainingTiming, { losses: theirs }: TrainingTiming): Quality {
  return {
    check: `our validation loss is within ${100 * tolerance}% of theirs after the same steps`,
    passed: Math.abs(ours[1] / theirs[1] - 1) <= tolerance,
    oursLoss: rounded(ours[1]),
    theirsLoss: rounded(theirs[1]),
    oursLossBefore: rounded(ours[0]),
    theirsLossBefore: rounded(theirs[0]),
  };
}

export async function trainingRows(task: string, given: RunOptions, context: Context): Promise<Row[]> {
  const { sizes, cache, dropout } = context;
  const options = resolveSettings({ ...given, method: 'supervised', batchSize: sizes.batchSize, warmup, dropout });
  const pairs = context.pairs.slice(0, sizes.validPairs + sizes.trainingPairs);
  const [model, start] = await startingModel(pairs, options);
  const tokenised = tokenisePairs(pairs, start, 'pairs', () => {}).map(({ tokens }) => tokens);
  const valid = batchesByLength(tokenised.splice(0, sizes.validPairs), options.batchSize);
  const steps = stepsOf(tokenised, options.width ? sizes.scratchSteps : sizes.t5Steps, options);
  const adapterFile = options.adapters ? await writeAdapters(start, options) : undefined;
  const work: Work<TrainingJob> = { options, steps, valid, adapterFile };
  const pilot: Work<TrainingJob> = { ...work, steps: steps.slice(0, sizes.pilotSteps + 1), valid: [] };

  const peer: Side = {
    name: options.adapters ? 'PyTorch with PEFT' : 'PyTorch',
    command: pythonSide('train_pytorch'),
    model,
    settings: pytorchSettings,
  };
  const { precision } = options;
  const train = (side: Side): Measured<TrainingTiming> => runSide<TrainingTiming>(side, work)[0];
  const ours = train({ name: 'otherwords', command: nodeSide('train-otherwords'), model, settings: [{ precision }] });
  const theirs = cache.get([peer, work], () => train(atItsBest(peer, pilot, 1)));

  const timedPairs = sum(steps.slice(1).map(({ batch }) => batch.length));
  const speed = (run: Measured<TrainingTiming>): Figure => ({ ...run, value: timedPairs / sum(run.seconds.slice(1)) });
  return [
    {
      ...speedRow(task, peer.name, 'pairs/s', speed(ours), speed(theirs)),
      quality: lossQuality(ours, theirs),
      note: `${steps.length - 1} timed steps of up to ${options.batchSize} pairs, dropout ${options.dropout}, vocabulary ${start.config.network.vocabulary}.`,
    },
  ];
}
