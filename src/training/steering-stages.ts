// The stages of Park et al.'s training: the VAE beside the guide classifier, then the adversarial stage.

import type { Arrays } from '../engine/array.ts';
import { type DiversifyBatch, diversify, type Rollout } from '../methods/diversify.ts';
import { supervised } from '../methods/supervised.ts';
import { type VaeBatch, vae } from '../methods/vae.ts';
import { saveModel } from '../model/folder.ts';
import type { StoredModel } from '../model/stored-model.ts';
import { steeredShapeOf } from '../networks/architectures.ts';
import { type Random, seededRandom } from '../random.ts';
import { type Guide, unset } from '../text/guide.ts';
import { BatchStream } from './batches.ts';
import type { Corpus } from './corpus.ts';
import type { GuidedPair } from './guided-pairs.ts';
import { Learner } from './learner.ts';
import type { Stage } from './loop.ts';
import { pairBatches, preparedAhead } from './own-outputs.ts';
import { type Followed, rolloutsFor, withHistories } from './rollouts.ts';
import type { DiversifySettings } from './settings.ts';
import type { StageOptions } from './stages.ts';
import { validationLoss } from './validation.ts';

type DiversifyOptions = StageOptions & DiversifySettings;

/** How often Syn, and how often Lex, is left unset, so that the model also works when nothing is asked of it. */
const unsetShare = 0.15;
/** A rollout costs several times what a real pair does. */
const pairsPerRollout = 4;

function partlyUnset(pair: GuidedPair, random: Random): GuidedPair {
  const [sem, ...others] = pair.guide;
  const [syn, lex] = others.map((value) => (random() < unsetShare ? unset : value));
  return { ...pair, guide: [sem, syn, lex] as Guide };
}

/** β rises from 0 to 1 over the first half. A Transformer gets no word dropout, which would undo its pre-training. */
function annealed({ config }: StoredModel, steps: number, seed: number): (step: number) => Omit<VaeBatch, 'pairs'> {
  const wordDropout = config.network.architecture === 'gru' ? 0.3 : 0;
  return (step) => ({ beta: Math.min((2 * step) / steps, 1), wordDropout, random: seededRandom(seed, 'vae', step) });
}

function sharedParts({ valid }: Corpus, options: StageOptions): Pick<Stage<unknown>, 'learningRate' | 'validate'> {
  return {
    learningRate: options.learningRate,
    validate: async (model) => ({ validLoss: await validationLoss(model, supervised, valid, options) }),
  };
}

/** Gupta et al.'s baseline. */
export async function vaeStage(start: StoredModel, corpus: Corpus, options: StageOptions): Promise<Stage<VaeBatch>> {
  const learner = await Learner.create(start, vae(steeredShapeOf(start.config.network)), options);
  const { steps, stepsPerEpoch, at } = pairBatches(corpus.train, learner, options);
  const noiseAt = annealed(start, steps, options.seed);
  return {
    ...sharedParts(corpus, options),
    name: 'pairs',
    learner,
    steps,
    stepsPerEpoch,
    async batchAt(step, carried) {
      const pairs = await at(step, carried);
      return { batch: { ...noiseAt(step), pairs }, examples: pairs.length };
    },
    keep: (model, folder) => saveModel(folder.path, model),
  };
}

export async function guideStage(
  start: StoredModel,
  corpus: Corpus,
  options: DiversifyOptions,
): Promise<Stage<DiversifyBatch>> {
  const { network } = start.config;
  const learner = await Learner.create(
    start,
    diversify(steeredShapeOf(network), network.vocabulary, options.copyPenalty),
    options,
  );
  const batches = new BatchStream(corpus.guided, options.batchSize, options.seed);
  const steps = options.steps ?? Math.max(options.epochs, 1) * batches.perEpoch;
  const noiseAt = annealed(start, steps, options.seed);
  return {
    ...sharedParts(corpus, options),
    name: 'guide',
    learner,
    steps,
    stepsPerEpoch: batches.perEpoch,
    async batchAt(step) {
      const [real, noise] = [batches.at(step), noiseAt(step)];
      const pairs = real.map((pair) => partlyUnset(pair, noise.random));
      return {
        batch: { ...noise, pairs, guides: real.map(({ guide }) => guide), rollouts: [] },
        examples: real.length,
      };
    },
    async keep(model, folder) {
      await folder.saveWeights('discriminators', await learner.rivalWeights());
      await saveModel(folder.path, model);
    },
  };
}

export async function adversarialStage(
  start: StoredModel,
  discriminators: Arrays,
  corpus: Corpus,
  options: DiversifyOptions,
): Promise<Stage<DiversifyBatch>> {
  const { network } = start.config;
  const seed = options.seed + 2;
  const objective = diversify(steeredShapeOf(network), network.vocabulary, options.copyPenalty, options);
  const learner = await Learner.create(start, objective, { ...options, seed }, discriminators);
  const batches = new BatchStream(corpus.guided, options.batchSize, seed);
  const steps = options.adversarialSteps ?? batches.perEpoch;
  const noiseAt = annealed(start, 0, seed);

  const writtenAt = preparedAhead<{ real: Followed[]; rollouts: Rollout[] }>(steps, async (ahead) => {
    const [model, random] = [await learner.model(), seededRandom(seed, 'rollouts', ahead[0])];
    const plain = ahead.map((step) => batches.at(step));
    const followed = await withHistories(model, plain.flat(), random, options);
    const real = plain.map(({ length }) => followed.splice(0, length));
    const chosen = real.map((pairs) => pairs.slice(0, Math.ceil(pairs.length / pairsPerRollout)));
    const rollouts = await rolloutsFor(model, chosen.flat(), random, options);
    return chosen.map(({ length }, index) => ({ real: real[index], rollouts: rollouts.splice(0, length) }));
  });
  return {
    ...sharedParts(corpus, options),
    name: 'adversarial',
    learner,
    steps,
    stepsPerEpoch: batches.perEpoch,
    async batchAt(step, carried) {
      const [{ real, rollouts }, noise] = [await writtenAt(step, carried), noiseAt(step)];
      const pairs = real.map((pair) => partlyUnset(pair, noise.random));
      return { batch: { ...noise, pairs, guides: real.map(({ guide }) => guide), rollouts }, examples: real.length };
    },
    keep: async (model, folder, step) => (step > 0 ? saveModel(folder.path, model) : undefined),
  };
}
