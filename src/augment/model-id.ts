import { createHash } from 'node:crypto';
import { createRequire } from 'node:module';
import { bytesOf } from '../engine/array.ts';
import { free } from '../engine/memory.ts';
import { embeddedModel, folderFiles } from '../model/folder.ts';

/** Stands for all that decides a model's answers: its files, wherever they lie, and the version of otherwords. */
export async function modelIdOf(model: string = embeddedModel): Promise<string> {
  const { version } = createRequire(import.meta.url)('../../package.json');
  const files = folderFiles(model);
  const settings = [version, await files.json('config.json'), await files.json('tokenizer.json')];
  const hash = createHash('sha256').update(JSON.stringify(settings));
  const weights = await files.weights();
  for (const name of Object.keys(weights).sort()) hash.update(name).update(bytesOf(weights[name]));
  free(Object.values(weights));
  return hash.digest('hex').slice(0, 12);
}
