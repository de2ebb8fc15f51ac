import * as z from 'zod/mini';
import { beam } from '../decoding/beam.ts';
import { greedy } from '../decoding/greedy.ts';
import type { Strategy } from '../decoding/hypothesis.ts';
import { samplingGroups } from '../decoding/sampling.ts';
import type { SetOptions } from '../decoding/sets.ts';
import { InputError } from '../errors.ts';
import type { ModelConfig } from '../model/stored-model.ts';
import {
  checked,
  decimalBetween,
  oneOf,
  precisionOption,
  runtimeOptions,
  seedOption,
  wholeBetween,
} from '../options.ts';
import type { GenerateOptions, Input, LoadOptions, ParaphraseOptions, ScoreOptions } from './types.ts';

const count = wholeBetween(1, 50);

const likeness = oneOf(['same', 'different']);
const guideRequest = { syntax: likeness, words: likeness };

const loadSchema = z.partial(z.strictObject({ model: z.string(), precision: precisionOption, ...runtimeOptions }));

const scoring = {
  keep: z.array(z.string().check(z.regex(/\S/, 'more than spaces'))),
  minMeaning: decimalBetween(0, 1),
};

export const scoreSchema = z.partial(z.strictObject(scoring));

export const paraphraseSchema = z.partial(
  z.strictObject({ ...guideRequest, ...scoring, n: count, seed: seedOption, explain: z.boolean() }),
);

const generateSchema = z.partial(
  z.strictObject({
    ...guideRequest,
    strategy: oneOf(['greedy', 'beam', 'sample', 'diverse']),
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

type WithDefaults<Options, Names extends keyof Options> = Options & Required<Pick<Options, Names>>;

export function scoreOptions(options: ScoreOptions): WithDefaults<ScoreOptions, 'keep'> {
  const { keep = [], minMeaning } = checked(scoreSchema, options);
  return { keep: keep.map((kept) => kept.trim()), minMeaning };
}

export function paraphraseOptions(
  options: ParaphraseOptions,
): WithDefaults<ParaphraseOptions, 'n' | 'seed' | 'keep' | 'explain'> {
  const { n = 5, seed = 0, explain = false, syntax, words, ...rest } = checked(paraphraseSchema, options);
  return { n, seed, explain, syntax, words, ...scoreOptions(rest) };
}

/** Undefined for the other strategies. */
export function setOptions(options: GenerateOptions, { network, readsHistory }: ModelConfig): SetOptions | undefined {
  const { strategy, n = 1, beams, seed = 0, syntax, words } = checked(generateSchema, options);
  if ((syntax ?? words) && (strategy !== 'diverse' || !network.steering?.guide))
    throw new InputError('syntax and words need the diverse strategy, and a model trained with the diversify method.');
  if (strategy !== 'diverse') return undefined;
  if (!network.steering && !readsHistory)
    throw new InputError(
      'The diverse strategy needs a model trained with the diversify or vae method, or with history.',
    );
  // Without a guide, all the searches may well be alike, and one of them must then hold the whole set.
  return { n, seed, syntax, words, search: beam(beams ?? (network.steering?.guide ? 10 : Math.max(10, n))) };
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

export function inputsOf(inputs: readonly Input[]): { text: string; keep: readonly string[] }[] {
  return inputs.map((input) => {
    const { text, keep = [] } = typeof input === 'object' && input ? input : { text: input };
    checkTexts([text]);
    return { text, keep: scoreOptions({ keep }).keep };
  });
}

export function checkTexts(texts: readonly string[]): void {
  if (!Array.isArray(texts)) throw new InputError('The texts must be an array of strings.');
  for (const text of texts)
    if (typeof text !== 'string')
      throw new InputError(`A text must be a string, not ${text === null ? text : typeof text}.`);
}
