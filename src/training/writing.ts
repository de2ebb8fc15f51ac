import type { Tokens } from '../decoding/batch.ts';
import { Decoder } from '../decoding/decoder.ts';
import type { Strategy } from '../decoding/hypothesis.ts';
import type { RuntimeOptions } from '../engine/runtime.ts';
import type { TokenPair } from '../methods/objective.ts';
import type { StoredModel } from '../model/stored-model.ts';

export interface WritingOptions extends RuntimeOptions {
  isText: (token: number) => boolean;
}

/** A model in training is decoded as users will decode it: in int8, on the CPU. */
export async function withDecoder<Result>(
  model: StoredModel,
  { isText, threads }: WritingOptions,
  use: (decoder: Decoder) => Promise<Result>,
): Promise<Result> {
  const decoder = await Decoder.create(model, isText, { threads });
  return use(decoder).finally(() => decoder.release());
}

/** The best output for each source. */
export async function written(
  model: StoredModel,
  sources: readonly Tokens[],
  strategy: Strategy,
  options: WritingOptions,
): Promise<number[][]> {
  const outputs = await withDecoder(model, options, (decoder) => decoder.generate(sources, strategy));
  return outputs.map(([{ tokens }]) => tokens);
}

/** Each source with the model's output as its target. One that loops is cut off, and is given an end token. */
export async function withOwnOutputs(
  model: StoredModel,
  sources: readonly number[][],
  strategy: Strategy,
  options: WritingOptions,
): Promise<TokenPair[]> {
  const outputs = await written(model, sources, strategy, options);
  return sources.map((source, row) => ({ source, target: outputs[row].with(-1, model.config.endToken) }));
}
