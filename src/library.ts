import { mapInBatches, type Stream } from './paraphrase/stream.ts';
import type {
  GenerateOptions,
  Input,
  LoadOptions,
  ParaphraseOptions,
  Result,
  Score,
  ScoreOptions,
} from './paraphrase/types.ts';
import { WorkerClient } from './worker/client.ts';

export interface Abortable {
  signal?: AbortSignal;
}

/** A loaded model. It runs on a thread of its own, and does not keep the process alive while idle. */
export interface Model {
  paraphrase(text: string, options?: ParaphraseOptions & Abortable): Promise<Result>;
  /** Works in batches and yields in input order. Each result is the one that `paraphrase` would give. */
  paraphraseMany(texts: Stream<Input>, options?: ParaphraseOptions & Abortable): AsyncGenerator<Result>;
  /** Judges a paraphrase from anywhere by the checks that the model's own must pass. */
  score(source: string, candidate: string, options?: ScoreOptions & Abortable): Promise<Score>;
  /** The decoder's own outputs for each text, with no checks and no selection: for measuring a model. */
  generate(texts: readonly string[], options?: GenerateOptions & Abortable): Promise<string[][]>;
  /** Frees the model's memory and rejects calls that are still open. */
  dispose(): Promise<void>;
}

export async function load(options: LoadOptions = {}): Promise<Model> {
  const client = new WorkerClient();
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
