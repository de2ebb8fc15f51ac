// The model folder: config.json, tokenizer.json and one or more safetensors files.

import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Arrays } from '../engine/array.ts';
import { makeFolder, readJson, writeAtomically, writeJson } from '../files.ts';
import { parseTokeniser, type TokeniserJson } from '../text/tokeniser.ts';
import { formatVersion } from './config.ts';
import { modelFile } from './hub.ts';
import { type ModelFiles, readModel } from './read.ts';
import { readSafetensors, writeSafetensors } from './safetensors.ts';
import type { StoredModel } from './stored-model.ts';

export const embeddedModel: string = fileURLToPath(new URL('../../models/default', import.meta.url));
export const embeddedCritic: string = fileURLToPath(new URL('../../models/critic', import.meta.url));

/** `source` is a tokenizer.json, a folder that holds one, or a Hugging Face id. */
export async function loadTokeniser(source: string): Promise<TokeniserJson> {
  const path = source.endsWith('.json') ? source : await modelFile(source, 'tokenizer.json');
  return parseTokeniser(await readJson(path), path);
}

async function weightFiles(model: string): Promise<string[]> {
  const names = existsSync(model) ? await readdir(model) : [];
  const shards = names.filter((name) => /^model-\d+-of-\d+\.safetensors$/.test(name));
  return Promise.all((shards.length > 0 ? shards : ['model.safetensors']).map((name) => modelFile(model, name)));
}

/** `model` is a folder or a Hugging Face id. */
export function folderFiles(model: string): ModelFiles {
  return {
    name: model,
    json: async (file) => readJson(await modelFile(model, file)),
    async weights() {
      const files = await Promise.all((await weightFiles(model)).map(readSafetensors));
      return Object.assign({}, ...files.map(({ arrays }) => arrays));
    },
  };
}

export function loadModel(model: string = embeddedModel): Promise<StoredModel> {
  return readModel(folderFiles(model));
}

function inShards(weights: Arrays, shardBytes: number): Arrays[] {
  const shards: Arrays[] = [{}];
  let filled = 0;
  for (const [name, array] of Object.entries(weights)) {
    if (filled > 0 && filled + array.data.byteLength > shardBytes) {
      shards.push({});
      filled = 0;
    }
    shards[shards.length - 1][name] = array;
    filled += array.data.byteLength;
  }
  return shards;
}

/** Unless `shardBytes` splits them, the weights are one file, so saving over the same network is atomic. */
export async function saveModel(
  folder: string,
  model: StoredModel<unknown>,
  shardBytes = Number.POSITIVE_INFINITY,
): Promise<void> {
  await makeFolder(folder);
  const shards = inShards(model.weights, shardBytes);
  for (const [index, arrays] of shards.entries()) {
    const name = shards.length === 1 ? 'model' : `model-${index + 1}-of-${shards.length}`;
    await writeSafetensors(join(folder, `${name}.safetensors`), { arrays, metadata: {} });
  }
  await writeAtomically(join(folder, 'tokenizer.json'), JSON.stringify(model.tokeniser));
  await writeJson(join(folder, 'config.json'), { otherwordsFormat: formatVersion, ...model.config });
}
