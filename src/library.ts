import type { LoadOptions } from './paraphrase/types.ts';
import { modelOn } from './worker/model.ts';
import { startNodeThread } from './worker/node-thread.ts';
import type { Model } from './worker/types.ts';

export type { Abortable, Model } from './worker/types.ts';

export function load(options: LoadOptions = {}): Promise<Model> {
  return modelOn(startNodeThread, options);
}
