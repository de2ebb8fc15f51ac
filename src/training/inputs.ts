// What a run starts from: its texts and its first model.

import { createHash } from 'node:crypto';
import { bytesOf } from '../engine/array.ts';
import { InputError } from '../errors.ts';
import { type Pair, readPairs } from '../formats/pairs.ts';
import { MAX_TEXTS, readTexts } from '../formats/texts.ts';
import { embeddedModel, loadModel, loadTokeniser } from '../model/folder.ts';
import type { StoredModel } from '../model/stored-model.ts';
import { newModel, trimModel } from '../model/vocabulary.ts';
import { unrounded, weightSpecs } from '../networks/weight-arrays.ts';
import type { Corpus, Texts } from './corpus.ts';
import type { RunOptions, Settings } from './settings.ts';

export interface DataOptions {
  /** A file of pairs, or the pairs themselves. A trained model can do with `unlabelled` alone. */
  pairs?: string | readonly Pair[];
  /** A file with one raw text a line, or the texts themselves. */
  unlabelled?: string | readonly string[];
  /** Default: a tenth of `pairs`, at most 1,000, that shares no sentence with the rest. */
  valid?: string | readonly Pair[];
}

const isNonBlank = (text: unknown): boolean => typeof text === 'string' && text.trim() !== '';

async function pairsOf(given: string | readonly Pair[], name: string): Promise<readonly Pair[]> {
  if (typeof given === 'string') return readPairs(given);
  if (!Array.isArray(given) || given.length === 0)
    throw new InputError(`${name} must be a file or a non-empty list of pairs.`);
  const faulty = given.findIndex((pair) => !isNonBlank(pair?.source) || !isNonBlank(pair.target));
  if (faulty >= 0) throw new InputError(`${name}[${faulty}] needs a source and a target, both text.`);
  return given;
}

async function rawTextsOf(given: string | readonly string[]): Promise<readonly string[]> {
  if (typeof given === 'string') return readTexts(given);
  if (!Array.isArray(given) || given.length === 0 || given.length > MAX_TEXTS)
    throw new InputError(`unlabelled must be a file or a list of 1 to ${MAX_TEXTS.toLocaleString('en')} texts.`);
  const faulty = given.findIndex((text) => !isNonBlank(text));
  if (faulty >= 0) throw new InputError(`unlabelled[${faulty}] must be text.`);
  return given;
}

export async function textsOf({ pairs, valid, unlabelled }: DataOptions): Promise<Texts> {
  return {
    train: pairs === undefined ? [] : await pairsOf(pairs, 'pairs'),
    valid: valid === undefined ? undefined : await pairsOf(valid, 'valid'),
    raw: unlabelled === undefined ? [] : await rawTextsOf(unlabelled),
  };
}

export async function startingModel(
  { from, tokenizer }: RunOptions,
  settings: Settings,
  { train, valid = [], raw }: Texts,
): Promise<StoredModel> {
  const texts = [...train, ...valid].flatMap(({ source, target }) => [source, target]).concat(raw);
  if (settings.width)
    return newModel(await loadTokeniser(tokenizer ?? embeddedModel), texts, { ...settings, width: settings.width });
  const stored = await loadModel(from);
  const model = { ...stored, weights: unrounded(stored.weights, weightSpecs(stored.config.network)) };
  return settings.trim ? trimModel(model, texts) : model;
}

export function fingerprintOf(settings: Settings, model: StoredModel, { raw, ...pairs }: Corpus): string {
  const hash = createHash('sha256').update(JSON.stringify([settings, model.config, model.tokeniser]));
  for (const array of Object.values(model.weights)) hash.update(bytesOf(array));
  for (const [name, part] of Object.entries(pairs))
    for (const { source, target } of part) hash.update(`${name} ${source} ${target}`);
  for (const text of raw) hash.update(`raw ${text}`);
  return hash.digest('hex');
}
