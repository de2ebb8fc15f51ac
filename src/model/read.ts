// Reads and checks a model, wherever its files come from.

import { type Arrays, dtypeOf } from '../engine/array.ts';
import { describe, sameShape } from '../engine/shape.ts';
import { InputError } from '../errors.ts';
import { critics } from '../networks/families.ts';
import type { WeightSpec } from '../networks/network.ts';
import { weightSpecs } from '../networks/weight-arrays.ts';
import { scalesName, sharedAxis } from '../networks/weights.ts';
import { parseTokeniser, piecesOf } from '../text/tokeniser.ts';
import { parseConfig, parseCriticConfig } from './config.ts';
import type { StoredCritic, StoredModel } from './stored-model.ts';
import { importT5Weights } from './t5.ts';

export interface ModelFiles {
  /** The folder, for messages. */
  name: string;
  json(file: string): Promise<unknown>;
  /** The arrays of all its safetensors files. */
  weights(): Promise<Arrays>;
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

/** In our format or a T5 checkpoint's. */
export async function readModel(files: ModelFiles): Promise<StoredModel> {
  const { name } = files;
  const { config, imported } = parseConfig(await files.json('config.json'), `${name}/config.json`);
  const [json, stored] = await Promise.all([files.json('tokenizer.json'), files.weights()]);
  const tokeniser = parseTokeniser(json, `${name}/tokenizer.json`);
  const specs = weightSpecs(config.network);
  const weights = imported ? await importT5Weights(stored, specs, config.network) : stored;
  checkWeights(weights, specs, name);
  if (Math.max(piecesOf(tokeniser).length - 1, config.startToken, config.endToken) >= config.network.vocabulary) {
    throw new InputError(`${name} is damaged: its tokeniser or config.json has tokens that its weights do not.`);
  }
  return { config, weights, tokeniser };
}

export async function readCritic(files: ModelFiles): Promise<StoredCritic> {
  const { name } = files;
  const [json, tokeniser, weights] = await Promise.all([
    files.json('config.json'),
    files.json('tokenizer.json'),
    files.weights(),
  ]);
  const config = parseCriticConfig(json, `${name}/config.json`);
  checkWeights(weights, critics.specs(config.network), name);
  return { config, weights, tokeniser: parseTokeniser(tokeniser, `${name}/tokenizer.json`) };
}
