// The model folder: config.json, tokenizer.json and one or more safetensors files.

import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Arrays, dtypeOf } from '../engine/array.ts';
import { describe, sameShape } from '../engine/shape.ts';
import { InputError } from '../errors.ts';
import { makeFolder, readJson, writeAtomically, writeJson } from '../files.ts';
import type { WeightSpec } from '../networks/network.ts';
import { weightSpecs } from '../networks/weight-arrays.ts';
import { scalesName, sharedAxis } from '../networks/weights.ts';
import { parseTokeniser, piecesOf, type TokeniserJson } from '../text/tokeniser.ts';
import { formatVersion, parseConfig } from './config.ts';
import { modelFile } from './hub.ts';
import { readSafetensors, writeSafetensors } from './safetensors.ts';
import type { StoredModel } from './stored-model.ts';
import { importT5Weights } from './t5.ts';

export const embeddedModel: string = fileURLToPath(new URL('../../models/default', import.meta.url));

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

function checkWeights(weights: Arrays, specs: readonly WeightSpec[], model: string): void {
  const check = (name: string, shape: readonly number[], dtype: string): void => {
    if (weights[name] && sameShape(weights[name].shape, shape) && dtypeOf(weights[name]) === dtype) return;
    throw new InputError(`${model} is incomplete or damaged: it has no weight ${name} of shape ${describe(shape)}.`);
  };
  for (const spec of specs) {
    const axis = scalesName(spec.name) in weights ? sharedAxis(spec) : undefined;
    check(spec.name, spec.shape, axis === undefined ? 'float32' : 'int8');
    if (axis !== undefined) check(scalesName(spec.name), spec.shape.with(axis, 1), 'float32');
  }
}

/** `model` is a folder or a Hugging Face id, in our format or a T5 checkpoint's. */
export async function loadModel(model: string = embeddedModel): Promise<StoredModel> {
  const configPath = await modelFile(model, 'config.json');
  const { config, imported } = parseConfig(await readJson(configPath), configPath);
  const [tokeniser, files] = await Promise.all([
    loadTokeniser(await modelFile(model, 'tokenizer.json')),
    weightFiles(model).then((paths) => Promise.all(paths.map(readSafetensors))),
  ]);
  const stored: Arrays = Object.assign({}, ...files.map(({ arrays }) => arrays));
  const specs = weightSpecs(config.network);
  const weights = imported ? await importT5Weights(stored, specs, config.network) : stored;
  checkWeights(weights, specs, model);
  if (Math.max(piecesOf(tokeniser).length - 1, config.startToken, config.endToken) >= config.network.vocabulary) {
    throw new InputError(`${model} is damaged: its tokeniser or config.json has tokens that its weights do not.`);
  }
  return { config, weights, tokeniser };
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
  model: StoredModel,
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
