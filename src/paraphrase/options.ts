import * as z from 'zod/mini';
import { beam } from '../decoding/beam.ts';
import { greedy } from '../decoding/greedy.ts';
import type { Strategy } from '../decoding/hypothesis.ts';
import { samplingGroups } from '../decoding/sampling.ts';
import { InputError } from '../errors.ts';
import {
  checked,
  decimalBetween,
  oneOf,
  precisionOption,
  runtimeOptions,
  seedOption,
  wholeBetween,
} from '../options.ts';
import type { GenerateOptions, LoadOptions, ParaphraseOptions } from './types.ts';

const count = wholeBetween(1, 50);

const loadSchema = z.partial(z.strictObject({ model: z.string(), precision: precisionOption, ...runtimeOptions }));

const paraphraseSchema = z.partial(
  z.strictObject({ n: count, seed: seedOption, keep: z.array(z.string().check(z.regex(/\S/, 'more than spaces'))) }),
);

const generateSchema = z.partial(
  z.strictObject({
    strategy: oneOf(['greedy', 'beam', 'sample']),
    n: count,
    beams: count,
    seed: seedOption,
    temperature: decimalBetween(0.01, 100),
    topK: wholeBetween(1, 1000),
  }),
);

export function loadOptions(options: LoadOptions): LoadOptions {
  return checked(loadSchema, options);
}

export function paraphraseOptions(options: ParaphraseOptions): Required<ParaphraseOptions> {
  const { n = 5, seed = 0, keep = [] } = checked(paraphraseSchema, options);
  return { n, seed, keep };
}

export function strategiesFor(options: GenerateOptions): Strategy[] {
  const {
    strategy,
    n = 1,
    beams = Math.max(8, n),
    seed = 0,
    temperature = 1,
    topK = 50,
  } = checked(generateSchema, options);
  if (strategy === 'sample') return samplingGroups({ samples: n, seed, temperature, topK });
  if (strategy === 'beam' && beams < n) throw new InputError(`${beams} beams cannot give ${n} outputs.`);
  if (strategy !== 'beam' && n > 1)
    throw new InputError('Greedy decoding gives one output. Use beam or sample for more.');
  return [strategy === 'beam' ? beam(beams, n) : greedy];
}

export function checkTexts(texts: readonly string[]): void {
  if (!Array.isArray(texts)) throw new InputError('The texts must be an array of strings.');
  for (const text of texts)
    if (typeof text !== 'string')
      throw new InputError(`A text must be a string, not ${text === null ? text : typeof text}.`);
}
