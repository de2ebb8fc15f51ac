// The options of `train`, their limits and their defaults.

import * as z from 'zod/mini';
import type { RuntimeOptions } from '../engine/runtime.ts';
import { InputError } from '../errors.ts';
import { dual } from '../methods/dual.ts';
import type { Objective } from '../methods/objective.ts';
import { supervised } from '../methods/supervised.ts';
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

export const methods = { supervised, dual } satisfies Record<string, Objective>;

/** All that decides a run's result, besides its data and its starting model. */
export interface Settings {
  /** Default: `dual`. */
  method: keyof typeof methods;
  /** Default: 3, or 20 from scratch. */
  epochs: number;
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
  /** From scratch: the size dial, a multiple of 64. Default: 256. */
  width?: number;
  /** From scratch: no copy head and no tied embeddings. At width 512 this is Yu et al.'s network. */
  plain?: boolean;
  /** Steps between validations, which also save a checkpoint. Every epoch ends with one. Default: 500. */
  validateEvery: number;
}

export interface RunOptions extends Partial<Settings>, RuntimeOptions {
  /** A model folder, a Hugging Face id or `scratch`. Default: the embedded model. */
  from?: string;
  /** From scratch: a tokenizer.json, a folder with one, or a Hugging Face id. Default: the embedded model's. */
  tokenizer?: string;
}

const schema = z.partial(
  z.strictObject({
    method: oneOf(Object.keys(methods) as Settings['method'][]),
    epochs: wholeBetween(1, 100_000),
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
    width: wholeBetween(64, 1024).check(z.multipleOf(64, 'a multiple of 64')),
    plain: z.boolean(),
    validateEvery: wholeBetween(1, 1e9),
    from: z.string(),
    tokenizer: z.string(),
    ...runtimeOptions,
  }),
);

export function resolveSettings(options: RunOptions): Settings {
  const given = checked(schema, options);
  const scratch = given.from === 'scratch';
  if (scratch && given.adapters)
    throw new InputError('Adapters need a trained model to adapt, so they cannot start from scratch.');
  if (!scratch && (given.width ?? given.tokenizer ?? given.plain) !== undefined) {
    throw new InputError(
      'A width, a tokeniser or the plain network can be chosen only for a model trained from scratch.',
    );
  }
  const width = scratch ? (given.width ?? 256) : undefined;
  return {
    method: given.method ?? 'dual',
    epochs: given.epochs ?? (scratch ? 20 : 3),
    seed: given.seed ?? 0,
    batchSize: given.batchSize ?? 32,
    // Post-norm layers diverge at lower rates as they get deeper; at width 512 this is the paper's 2e-4.
    learningRate:
      given.learningRate ?? (width ? Math.min(2e-4 * (512 / width) ** 2, 2e-3) : given.adapters ? 1e-3 : 3e-4),
    schedule: given.schedule ?? 'linear',
    warmup: given.warmup ?? 0.05,
    weightDecay: given.weightDecay ?? 0,
    clip: given.clip ?? 1,
    dropout: given.dropout ?? 0.1,
    adapters: given.adapters ?? 0,
    precision: precisionOf(given),
    trim: given.trim ?? false,
    width,
    plain: scratch ? (given.plain ?? false) : undefined,
    validateEvery: given.validateEvery ?? 500,
  };
}
