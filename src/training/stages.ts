// The stages of knowledge reinforced learning (Yu et al., section 4.1). A run without raw text has only the first.

import { greedy } from '../decoding/greedy.ts';
import { bothWays, dual } from '../methods/dual.ts';
import type { TokenPair } from '../methods/objective.ts';
import { type SemiBatch, semi } from '../methods/semi.ts';
import { likelihood, supervised } from '../methods/supervised.ts';
import { saveModel } from '../model/folder.ts';
import type { StoredModel } from '../model/stored-model.ts';
import { networkOf, priorOf } from '../networks/architectures.ts';
import { initialWeights, inPrecision, weightSpecs } from '../networks/weight-arrays.ts';
import { FrozenWeights } from '../networks/weights.ts';
import { seededRandom } from '../random.ts';
import { BatchStream } from './batches.ts';
import type { Corpus } from './corpus.ts';
import { Learner } from './learner.ts';
import type { Stage } from './loop.ts';
import { pairBatches, preparedAhead } from './own-outputs.ts';
import { temperatureAt } from './schedule.ts';
import { rateFromScratch, type SemiSettings, type Settings } from './settings.ts';
import { outputScores, validationLoss } from './validation.ts';
import { type WritingOptions, withOwnOutputs } from './writing.ts';

export type StageOptions = Settings & WritingOptions;
type SemiOptions = StageOptions & SemiSettings;

/** A text is a quarter of the work of a pair that is read and written both ways round, so it needs larger batches. */
const fewestPriorTexts = 128;
/** In the second stage, a few pairs get smaller batches rather than come round more often than this. */
const [mostPairPasses, fewestPairs] = [30, 4];

const withoutSource = (target: number[]): TokenPair => ({ source: [], target });

/** Algorithm 1. */
export async function pairsStage(
  start: StoredModel,
  { train, valid }: Corpus,
  options: StageOptions,
): Promise<Stage<readonly TokenPair[]>> {
  const oneWay = likelihood(options.semi ? 0 : options.copyPenalty);
  const objective = options.method === 'supervised' ? oneWay : bothWays(oneWay);
  const learner = await Learner.create(start, objective, options);
  const { steps, stepsPerEpoch, at } = pairBatches(train, learner, options);
  return {
    name: 'pairs',
    learner,
    steps,
    stepsPerEpoch,
    learningRate: options.learningRate,
    async batchAt(step, carried) {
      const batch = await at(step, carried);
      return { batch, examples: batch.length };
    },
    validate: async (model) => ({
      validLoss: await validationLoss(model, objective, valid, options),
      ...(options.chooseBy === 'ibleu' && (await outputScores(model, valid, options))),
    }),
    keep: (model, folder) => saveModel(folder.path, model),
  };
}

/** The language model p(t̄), trained on the raw text. */
export async function priorStage(
  { config, tokeniser }: Omit<StoredModel, 'weights'>,
  { raw, valid }: Corpus,
  options: SemiOptions,
): Promise<Stage<readonly TokenPair[]>> {
  const network = priorOf(config.network);
  const start = {
    config: { ...config, network },
    tokeniser,
    weights: initialWeights(weightSpecs(network), options.seed),
  };
  const batches = new BatchStream(raw.map(withoutSource), Math.max(fewestPriorTexts, options.batchSize), options.seed);
  const validTexts = valid.map(({ target }) => withoutSource(target));
  return {
    name: 'prior',
    learner: await Learner.create(start, supervised, { ...options, adapters: 0 }),
    steps: options.priorEpochs * batches.perEpoch,
    stepsPerEpoch: batches.perEpoch,
    learningRate: rateFromScratch(network.width),
    batchAt: async (step) => ({ batch: batches.at(step), examples: batches.at(step).length }),
    validate: async (model) => ({ validLoss: await validationLoss(model, supervised, validTexts, options) }),
    keep: ({ weights }, folder) => folder.saveWeights('prior', weights),
  };
}

/** Algorithm 2, from the first stage's best model. An epoch is one pass over the raw text, while the pairs go round. */
export async function semiStage(
  start: StoredModel,
  priorWeights: StoredModel['weights'] | undefined,
  { train, valid, raw }: Corpus,
  options: SemiOptions,
): Promise<Stage<SemiBatch>> {
  const { batchSize, relabelEvery } = options;
  // Another seed, so that the first stage's batches and masks do not come round again.
  const seed = options.seed + 1;
  const priorConfig = priorOf(start.config.network);
  const frozen =
    priorWeights && (await inPrecision(priorWeights, weightSpecs(priorConfig), options.precision, options));
  const objective = semi({
    topK: Math.min(options.topK, [...Array(priorConfig.vocabulary).keys()].filter(options.isText).length),
    isText: options.isText,
    endToken: start.config.endToken,
    copyPenalty: options.copyPenalty,
    prior: frozen && { network: networkOf(priorConfig, new FrozenWeights(frozen)), weight: options.klWeight },
  });
  const learner = await Learner.create(start, objective, { ...options, seed });
  const texts = new BatchStream(raw.map(withoutSource), batchSize, seed);
  const steps = options.semiSteps ?? options.semiEpochs * texts.perEpoch;

  const pairsPerStep = Math.min(Math.max(Math.ceil((mostPairPasses * train.length) / steps), fewestPairs), batchSize);
  const pairs = new BatchStream(train, pairsPerStep, seed);

  // Weak supervision (equation 2): the model's own greedy paraphrase of each text.
  const relabel = async (ahead: number[]): Promise<TokenPair[][]> => {
    const batches = ahead.map((step) => texts.at(step).map(({ target }) => target));
    const labelled = await withOwnOutputs(await learner.model(), batches.flat(), greedy, options);
    return batches.map(({ length }) => labelled.splice(0, length));
  };
  const labelsAt = preparedAhead(steps, relabel, relabelEvery);
  return {
    name: 'semi',
    learner,
    steps,
    stepsPerEpoch: texts.perEpoch,
    learningRate: options.learningRate,
    async batchAt(step, carried) {
      const raw = {
        labelled: await labelsAt(step, carried),
        temperature: options.temperature ?? temperatureAt(step, steps),
        random: seededRandom(seed, 'gumbel', step),
      };
      return { batch: { pairs: pairs.at(step), raw }, examples: raw.labelled.length };
    },
    validate: async (model) => ({
      validLoss: await validationLoss(model, dual, valid, options),
      ...(await outputScores(model, valid, options)),
    }),
    // At step 0 the folder already holds this model.
    keep: async (model, folder, step) => (step > 0 ? saveModel(folder.path, model) : undefined),
  };
}
