import type { Stream } from '../paraphrase/stream.ts';
import type { GenerateOptions, Input, ParaphraseOptions, Result, Score, ScoreOptions } from '../paraphrase/types.ts';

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
