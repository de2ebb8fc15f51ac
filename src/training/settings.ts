// The options of `train`, their limits and their defaults.

import * as z from 'zod/mini';
import type { RuntimeOptions } from '../engine/runtime.ts';
import { InputError } from '../errors.ts';
import type { Architecture } from '../networks/architectures.ts';
import type { Precision } from '../networks/weights.ts';
import {
  checked,
  decimalBetween,
  oneOf,
  precisionOf,
  precisionOption,
  runtimeOptions,
  seedOption,
  wholeBetween,
} from '../options.ts';
import { type Schedule, schedules } from './schedule.ts';

/** Of the second stage, which adds the raw text. */
export interface SemiSettings {
  /** Passes over the raw text. Default: 2. */
  semiEpochs: number;
  /** The second stage's length, in place of `semiEpochs`. */
  semiSteps?: number;
  /** Whether latent paraphrases are held to a language model of the raw text. Default: if there are 2,000 texts. */
  prior?: boolean;
  /** Default: 2. */
  priorEpochs: number;
  /** The weight of the KL term. Default: 0.02. */
  klWeight: number;
  /** Each latent token is drawn from this many likeliest ones. Default: 10. */
  topK: number;
  /** A fixed Gumbel temperature. By default it falls from 10 to 0.01. */
  temperature?: number;
  /** Steps between refreshing the model that writes pseudo-labels. Default: 32. */
  relabelEvery: number;
}

/** Of the `diversify` method. */
export interface DiversifySettings {
  /** Whether the model is steered by syntax and words. Default: true. */
  guide: boolean;
  /** Whether it also learns from non-paraphrases: the data's own, topped up with swapped pairs. Default: with a guide. */
  negatives: boolean;
  /** Whether it learns each pair both ways round. Default: true. */
  bothWays: boolean;
  /** Default: one pass over the pairs. */
  adversarialSteps?: number;
  /** Default: 0.5. */
  adversarialWeight: number;
  /** Default: 1, with a guide. */
  relationalWeight: number;
  /** Default: 1, with history. */
  coverageWeight: number;
  /** Against the source where other words or syntax are asked for, and twice against the earlier output. Default: 2. */
  copyPenalty: number;
}

/** All that decides a run's result, besides its data and its starting model. */
export interface Settings {
  /** Default: `semi` where there is raw text, and otherwise `dual`. */
  method: 'supervised' | 'dual' | 'semi' | 'vae' | 'diversify';
  /** Whether an output is told of an earlier one. Default: for `diversify` only. */
  history?: boolean;
  /** Passes over the pairs, in the first stage. Default: 3, or 20 from scratch. */
  epochs: number;
  /** The first stage's length, in place of `epochs`. */
  steps?: number;
  /** In log-odds, how much less the model learns to copy than its data does. Default: 1 in the second stage, or 0. */
  copyPenalty: number;
  /** What picks the first stage's best model. Default: `loss`. The second stage always goes by i-BLEU. */
  chooseBy: 'loss' | 'ibleu';
  seed: number;
  /** Pairs in a step. Default: 32. */
  batchSize: number;
  /** The peak rate. The default suits the starting model and what is trained. */
  learningRate: number;
  schedule: Schedule;
  /** The share of steps over which the rate rises. */
  warmup: number;
  weightDecay: number;
  clip: number;
  dropout: number;
  /** Train adapters of this rank over frozen weights. Default: 0, which trains all weights. */
  adapters: number;
  /** Of the matrix products. Default: `int8` on the CPU, `fp32` on a GPU. */
  precision: Precision;
  /** Cut a pretrained model's vocabulary down to the corpus. From scratch this always happens. */
  trim: boolean;
  /** From scratch. Default: `transformer`. */
  architecture?: Architecture;
  /** From scratch: the size dial, a multiple of 64. Default: 256. */
  width?: number;
  /** From scratch: how many of the commonest pieces to keep, besides single characters. Default: 3,000. */
  vocabulary?: number;
  /** From scratch: no copy head and no tied embeddings. At width 512 this is Yu et al.'s network. */
  plain?: boolean;
  /** Steps between validations, which also save a checkpoint. Every epoch ends with one. Default: 500. */
  validateEvery: number;
  semi?: SemiSettings;
  diversify?: DiversifySettings;
}

export interface RunOptions
  extends Partial<Omit<Settings, 'semi' | 'diversify'>>,
    Partial<SemiSettings>,
    Partial<DiversifySettings>,
    RuntimeOptions {
  /** A model folder, a Hugging Face id or `scratch`. Default: the embedded model. */
  from?: string;
  /** From scratch: a tokenizer.json, a folder with one, or a Hugging Face id. Default: the embedded model's. */
  tokenizer?: string;
}

const semiRules = {
  semiEpochs: wholeBetween(1, 100_000),
  semiSteps: wholeBetween(1, 1e9),
  prior: z.boolean(),
  priorEpochs: wholeBetween(1, 100_000),
  klWeight: decimalBetween(0, 100),
  topK: wholeBetween(1, 100),
  temperature: decimalBetween(0.001, 1000),
  relabelEvery: wholeBetween(1, 1000),
};

const diversifyRules = {
  guide: z.boolean(),
  negatives: z.boolean(),
  bothWays: z.boolean(),
  adversarialSteps: wholeBetween(0, 1e9),
  adversarialWeight: decimalBetween(0, 1000),
  relationalWeight: decimalBetween(0, 1000),
  coverageWeight: decimalBetween(0, 1000),
};

const schema = z.partial(
  z.strictObject({
    method: oneOf(['supervised', 'dual', 'semi', 'vae', 'diversify']),
    history: z.boolean(),
    epochs: wholeBetween(0, 100_000),
    steps: wholeBetween(1, 1e9),
    copyPenalty: decimalBetween(0, 10),
    chooseBy: oneOf(['loss', 'ibleu']),
    seed: seedOption,
    batchSize: wholeBetween(1, 4096),
    learningRate: decimalBetween(0, 1e30),
    schedule: oneOf(schedules),
    warmup: decimalBetween(0, 1),
    weightDecay: decimalBetween(0, 1),
    clip: decimalBetween(1e-6, 1e30),
    dropout: decimalBetween(0, 0.9),
    adapters: wholeBetween(0, 512),
    precision: precisionOption,
    trim: z.boolean(),
    architecture: oneOf(['transformer', 'gru']),
    width: wholeBetween(64, 1024).check(z.multipleOf(64, 'a multiple of 64')),
    vocabulary: wholeBetween(1, 1e6),
    plain: z.boolean(),
    validateEvery: wholeBetween(1, 1e9),
    from: z.string(),
    tokenizer: z.string(),
    ...semiRules,
    ...diversifyRules,
    ...runtimeOptions,
  }),
);

/** Which kinds of data a run was given. */
interface Data {
  pairs: boolean;
  raw: boolean;
}

/** Post-norm layers diverge at lower rates as they get deeper; at width 512 this is the paper's 2e-4. */
export function rateFromScratch(width: number): number {
  return Math.min(2e-4 * (512 / width) ** 2, 2e-3);
}

function conflictIn(given: RunOptions, { pairs, raw }: Data): string | undefined {
  const scratch = given.from === 'scratch';
  const [ofSemi, ofDiversify] = [semiRules, diversifyRules].map((rules) =>
    Object.keys(rules).find((name) => Object(given)[name] !== undefined),
  );
  const diversifies = given.method === 'diversify';
  const conflicts: [unknown, string][] = [
    [!pairs && !raw, 'Training needs pairs, unlabelled text or both.'],
    [!pairs && scratch, 'Training from scratch needs pairs. Unlabelled text alone can only adapt a trained model.'],
    [
      !pairs && (given.epochs || given.steps),
      'epochs and steps count passes over pairs. For raw text, set semiEpochs.',
    ],
    [!raw && given.method === 'semi', 'The semi method needs unlabelled text.'],
    [
      raw && given.method && given.method !== 'semi' && !diversifies,
      `The ${given.method} method cannot use unlabelled text.`,
    ],
    [!raw && ofSemi, `${ofSemi} applies only to training with unlabelled text.`],
    [!raw && given.epochs === 0, 'With 0 epochs and no unlabelled text, there is nothing to train.'],
    [
      (given.epochs !== undefined && given.steps) || (given.semiEpochs && given.semiSteps),
      'Give epochs or steps, not both.',
    ],
    [
      given.prior === false && (given.klWeight ?? given.priorEpochs),
      'Without a prior, klWeight and priorEpochs do nothing.',
    ],
    [given.copyPenalty !== undefined && given.method === 'vae', 'copyPenalty does not apply to the vae method.'],
    [!pairs && diversifies, 'The diversify method needs pairs.'],
    [!diversifies && ofDiversify, `${ofDiversify} applies only to the diversify method.`],
    [
      given.history && !['supervised', 'vae', 'diversify'].includes(given.method ?? ''),
      'history goes with the supervised, vae and diversify methods.',
    ],
    [
      given.guide === false && (given.negatives || given.relationalWeight),
      'Negatives and the relational loss need the guide.',
    ],
    [given.history === false && given.coverageWeight, 'The coverage loss needs history.'],
    [scratch && given.adapters, 'Adapters need a trained model to adapt, so they cannot start from scratch.'],
    [
      !scratch &&
        (given.architecture ?? given.width ?? given.tokenizer ?? given.vocabulary ?? given.plain) !== undefined,
      "A network's architecture, width, tokeniser, vocabulary and plainness can be chosen only when training from scratch.",
    ],
  ];
  return conflicts.find(([holds]) => holds)?.[1];
}

function semiSettings(given: RunOptions): SemiSettings {
  return {
    semiEpochs: given.semiEpochs ?? 2,
    semiSteps: given.semiSteps,
    prior: given.prior,
    priorEpochs: given.priorEpochs ?? 2,
    klWeight: given.klWeight ?? 0.02,
    topK: given.topK ?? 10,
    temperature: given.temperature,
    relabelEvery: given.relabelEvery ?? 32,
  };
}

function diversifySettings(given: RunOptions): DiversifySettings {
  const { guide = true, history = true } = given;
  return {
    guide,
    // Without Sem, nothing would tell the model that they are wrong.
    negatives: given.negatives ?? guide,
    bothWays: given.bothWays ?? true,
    adversarialSteps: given.adversarialSteps,
    adversarialWeight: given.adversarialWeight ?? 0.5,
    relationalWeight: given.relationalWeight ?? Number(guide),
    coverageWeight: given.coverageWeight ?? Number(history),
    copyPenalty: given.copyPenalty ?? 2,
  };
}

export function resolveSettings(options: RunOptions, data: Data = { pairs: true, raw: false }): Settings {
  const given = checked(schema, options);
  const conflict = conflictIn(given, data);
  if (conflict) throw new InputError(conflict);
  const scratch = given.from === 'scratch';
  const width = scratch ? (given.width ?? 256) : undefined;
  return {
    method: given.method ?? (data.raw ? 'semi' : 'dual'),
    history: given.history ?? (given.method === 'diversify' || undefined),
    epochs: given.epochs ?? (!data.pairs ? 0 : scratch ? 20 : 3),
    steps: given.steps,
    copyPenalty: given.copyPenalty ?? Number(data.raw),
    chooseBy: given.chooseBy ?? 'loss',
    seed: given.seed ?? 0,
    batchSize: given.batchSize ?? 32,
    learningRate: given.learningRate ?? (width ? rateFromScratch(width) : given.adapters ? 1e-3 : 3e-4),
    schedule: given.schedule ?? 'linear',
    warmup: given.warmup ?? 0.05,
    weightDecay: given.weightDecay ?? 0,
    clip: given.clip ?? 1,
    dropout: given.dropout ?? 0.1,
    adapters: given.adapters ?? 0,
    precision: precisionOf(given),
    trim: given.trim ?? false,
    architecture: given.architecture,
    width,
    vocabulary: scratch ? (given.vocabulary ?? 3000) : undefined,
    plain: scratch ? (given.plain ?? false) : undefined,
    validateEvery: given.validateEvery ?? 500,
    semi: data.raw ? semiSettings(given) : undefined,
    diversify: given.method === 'diversify' ? diversifySettings(given) : undefined,
  };
}
