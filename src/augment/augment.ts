import { load, type Model } from '../library.ts';
import { loadOptions } from '../paraphrase/options.ts';
import type { LoadOptions } from '../paraphrase/types.ts';
import { answer, type Engine } from './chunks.ts';
import { modelIdOf } from './model-id.ts';
import { augmentOnDisk, type DiskOptions } from './on-disk.ts';
import type { Summary } from './types.ts';

export interface AugmentPathOptions extends DiskOptions, LoadOptions {
  /** A redis:// or rediss:// URL. With it, `otherwords worker` processes run the model. */
  redis?: string;
}

function runHere(loading: LoadOptions, signal?: AbortSignal): Engine['run'] {
  return async function* (tasks) {
    let model: Model | undefined;
    try {
      for await (const { id, chunk } of tasks) {
        model ??= await load(loading);
        yield { id, answers: await answer(model, chunk, signal) };
      }
    } finally {
      await model?.dispose();
    }
  };
}

/** Augments a file or a Dialogflow agent's folder. After any interruption, the same call resumes. */
export async function augment(input: string, options: AugmentPathOptions): Promise<Summary> {
  const { redis, model, threads, device, precision, ...rest } = options;
  const loading = loadOptions({ model, threads, device, precision });
  const run =
    redis === undefined
      ? runHere(loading, rest.signal)
      : (await import('../queue/coordinator.ts')).runOnWorkers(redis, rest);
  return augmentOnDisk({ modelId: () => modelIdOf(loading), run }, input, rest);
}
