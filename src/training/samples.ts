// A few validation sentences, and what a model writes for them.

import { beam } from '../decoding/beam.ts';
import type { TokenPair } from '../methods/objective.ts';
import type { StoredModel } from '../model/stored-model.ts';
import { seededRandom, shuffled } from '../random.ts';
import { Tokeniser } from '../text/tokeniser.ts';
import { wordsOf } from '../text/words.ts';
import { type WritingOptions, withDecoder } from './writing.ts';

export interface Sample {
  source: string;
  reference: string;
  /** Likeliest first, and none a copy of the source. */
  outputs: string[];
}

const [mostSamples, beams, mostOutputs] = [8, 4, 2];

/** The same sentences for any model, since the choice depends on the pairs alone. */
export async function samplesOf(
  model: StoredModel,
  valid: readonly TokenPair[],
  options: WritingOptions,
): Promise<Sample[]> {
  const tokeniser = new Tokeniser(model.tokeniser);
  const textOf = (tokens: number[]): string => tokeniser.decode(tokens, model.config.endToken);
  const distinct = [...new Map(valid.map((pair) => [pair.source.join(), pair])).values()];
  const pairs = shuffled(distinct, seededRandom('samples')).slice(0, mostSamples);
  const sources = pairs.map(({ source }) => source);
  const outputs = await withDecoder(model, options, (decoder) => decoder.generate(sources, beam(beams)));
  return pairs.map((pair, row) => {
    const texts = [pair.source, ...outputs[row].map(({ tokens }) => tokens)].map(textOf);
    const keys = texts.map((text) => wordsOf(text).join(' '));
    const [source, ...others] = texts.filter((_, index) => keys.indexOf(keys[index]) === index);
    return { source, reference: textOf(pair.target), outputs: others.slice(0, mostOutputs) };
  });
}
