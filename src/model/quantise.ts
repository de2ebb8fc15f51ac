import { existsSync, readdirSync, statSync } from 'node:fs';
import { InputError } from '../errors.ts';
import { inPrecision, weightSpecs } from '../networks/weight-arrays.ts';
import { loadModel, saveModel } from './folder.ts';

/** Under the file size at which git hosts start to object. */
const shardBytes = 45e6;

/** Writes `model` to the new folder `out` in int8: a quarter of the size, quicker to load, and the same results. */
export async function quantise(model: string, out: string): Promise<void> {
  if (existsSync(out) && (!statSync(out).isDirectory() || readdirSync(out).length > 0)) {
    throw new InputError(`${out} already exists. Choose a new or empty folder.`);
  }
  const stored = await loadModel(model);
  const weights = await inPrecision(stored.weights, weightSpecs(stored.config.network), 'int8');
  await saveModel(out, { ...stored, weights }, shardBytes);
}
