import type { Tokens } from '../decoding/batch.ts';
import { Decoder } from '../decoding/decoder.ts';
import type { Strategy } from '../decoding/hypothesis.ts';
import type { RuntimeOptions } from '../engine/runtime.ts';
import type { StoredModel } from '../model/stored-model.ts';

export interface WritingOptions extends RuntimeOptions {
  isText: (token: number) => boolean;
}

/** What a model in training writes for each source. It is decoded as users will decode it: in int8, on the CPU. */
export async function written(
  model: StoredModel,
  sources: readonly Tokens[],
  strategy: Strategy,
  { isText, threads }: WritingOptions,
): Promise<number[][]> {
  const decoder = await Decoder.create(model, isText, { threads });
  try {
    return (await decoder.generate(sources, strategy)).map(([{ tokens }]) => tokens);
  } finally {
    await decoder.release();
  }
}
