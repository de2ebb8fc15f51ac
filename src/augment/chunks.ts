// The unit of the model's work, on this machine or another. A chunk's answers depend on nothing outside it.

import type { Model } from '../library.ts';
import type { ParaphraseOptions } from '../paraphrase/types.ts';

/** One of the library's batches. */
export const CHUNK_SIZE = 64;

export interface Chunk {
  options: ParaphraseOptions;
  requests: { text: string; keep: string[]; n: number }[];
}

export interface Answer {
  texts: string[];
  shortfall?: string;
}

export type Paraphrasing = Pick<Model, 'paraphraseMany'>;

/** A chunk under a name that stands for its content and its model. */
export interface Task {
  id: string;
  chunk: Chunk;
}

/** Whatever answers chunks: a model here, or workers elsewhere. */
export interface Engine {
  modelId(): Promise<string>;
  /** A task's answers are saved before the next are asked for. */
  run(tasks: AsyncIterable<Task>, modelId: string): AsyncIterable<{ id: string; answers: Answer[] }>;
}

export async function answer(
  model: Paraphrasing,
  { options, requests }: Chunk,
  signal?: AbortSignal,
): Promise<Answer[]> {
  const answers: Answer[] = [];
  for (const n of new Set(requests.map((request) => request.n))) {
    const alike = [...requests.entries()].filter(([, request]) => request.n === n);
    const inputs = alike.map(([, { text, keep }]) => ({ text, keep }));
    let done = 0;
    for await (const { paraphrases, shortfall } of model.paraphraseMany(inputs, { ...options, n, signal }))
      answers[alike[done++][0]] = { texts: paraphrases.map(({ text }) => text), shortfall };
  }
  return answers;
}
