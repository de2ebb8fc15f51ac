import { createHash } from 'node:crypto';
import { createRequire } from 'node:module';
import { bytesOf } from '../engine/array.ts';
import { free } from '../engine/memory.ts';
import { embeddedCritic, embeddedModel, folderFiles } from '../model/folder.ts';
import { precisionOf } from '../options.ts';
import type { LoadOptions } from '../paraphrase/types.ts';

/** Stands for all that decides the answers: the model's and the critic's files, the precision and the version. */
export async function modelIdOf({ model = embeddedModel, ...runtime }: LoadOptions): Promise<string> {
  const hash = createHash('sha256').update(createRequire(import.meta.url)('../../package.json').version);
  hash.update(precisionOf(runtime));
  for (const files of [model, embeddedCritic].map(folderFiles)) {
    hash.update(JSON.stringify([await files.json('config.json'), await files.json('tokenizer.json')]));
    const weights = await files.weights();
    for (const name of Object.keys(weights).sort()) hash.update(name).update(bytesOf(weights[name]));
    free(Object.values(weights));
  }
  return hash.digest('hex').slice(0, 12);
}
