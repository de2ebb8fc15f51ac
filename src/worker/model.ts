import { mapInBatches } from '../paraphrase/stream.ts';
import type { Input, ParaphraseOptions, Result } from '../paraphrase/types.ts';
import { type StartThread, WorkerClient } from './client.ts';
import type { Abortable, Model } from './types.ts';

/** Starts a thread, and has it load a model from `options`. */
export async function modelOn(start: StartThread, options: unknown): Promise<Model> {
  const client = new WorkerClient(start);
  try {
    await client.call('load', [options]);
  } catch (error) {
    await client.close();
    throw error;
  }
  const paraphraseAll = (texts: Input[], { signal, ...rest }: ParaphraseOptions & Abortable = {}): Promise<Result[]> =>
    client.call('paraphrase', [texts, rest], signal);
  return {
    paraphrase: async (text, options) => (await paraphraseAll([text], options))[0],
    paraphraseMany: (texts, options) => mapInBatches(texts, (batch) => paraphraseAll(batch, options), options?.signal),
    score: (source, candidate, { signal, ...rest } = {}) => client.call('score', [source, candidate, rest], signal),
    generate: (texts, { signal, ...rest } = {}) => client.call('generate', [texts, rest], signal),
    dispose: () => client.close(),
  };
}
