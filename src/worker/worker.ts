// The thread that holds a model, since the runtime blocks whichever thread runs it. It answers calls in order.

import { parentPort, workerData } from 'node:worker_threads';
import type { Stoppable } from '../decoding/decoder.ts';
import { InputError } from '../errors.ts';
import { loadParaphraser } from '../paraphrase/load.ts';
import type { Paraphraser } from '../paraphrase/paraphraser.ts';
import type { GenerateOptions, Input, LoadOptions, ParaphraseOptions, ScoreOptions } from '../paraphrase/types.ts';

let paraphraser: Paraphraser | undefined;

const methods = {
  async load(options: LoadOptions): Promise<void> {
    paraphraser = await loadParaphraser(options);
  },
  paraphrase: (texts: readonly Input[], options: ParaphraseOptions, signal?: Stoppable) =>
    (paraphraser as Paraphraser).paraphrase(texts, options, signal),
  score: (source: string, candidate: string, options: ScoreOptions, signal?: Stoppable) =>
    (paraphraser as Paraphraser).score(source, candidate, options, signal),
  generate: (texts: readonly string[], options: GenerateOptions, signal?: Stoppable) =>
    (paraphraser as Paraphraser).generate(texts, options, signal),
  dispose: async (): Promise<void> => paraphraser?.dispose(),
};

/** Shared memory, because an exiting process runs no more of its event loop. */
export type ExitFlags = Record<'exiting' | 'busy', Int32Array>;
export type Methods = typeof methods;
/** Without a method, it aborts the call of that id. */
export type Request = { id: number; method?: keyof Methods; args?: unknown[] };
export type Reply = { id: number; value?: unknown; error?: Error; isInputError?: boolean };

const { exiting, busy }: ExitFlags = workerData;
const running = new Map<number, AbortController>();
let queue = Promise.resolve();

async function answer({ id, method, args = [] }: Request, aborted: AbortSignal): Promise<Reply> {
  const signal: Stoppable = {
    throwIfAborted() {
      if (Atomics.load(exiting, 0)) throw new Error('The process is exiting.');
      aborted.throwIfAborted();
    },
  };
  try {
    Atomics.store(busy, 0, 1);
    signal.throwIfAborted();
    return { id, value: await Reflect.apply(methods[method as keyof Methods], undefined, [...args, signal]) };
  } catch (error) {
    return { id, error: error as Error, isInputError: error instanceof InputError };
  } finally {
    running.delete(id);
    Atomics.store(busy, 0, 0);
    Atomics.notify(busy, 0);
  }
}

parentPort?.on('message', (request: Request) => {
  if (!request.method) return running.get(request.id)?.abort(new Error('The model was disposed.'));
  const controller = new AbortController();
  running.set(request.id, controller);
  queue = queue.then(async () => parentPort?.postMessage(await answer(request, controller.signal)));
});
