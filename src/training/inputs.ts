// What a run starts from: its texts and its first model.

import { createHash } from 'node:crypto';
import { bytesOf } from '../engine/array.ts';
import { InputError } from '../errors.ts';
import { type Pair, readLabelledPairs, readPairs } from '../formats/pairs.ts';
import { isParaphrase } from '../formats/rows.ts';
import { MAX_TEXTS, readTexts } from '../formats/texts.ts';
import { embeddedModel, loadModel, loadTokeniser } from '../model/folder.ts';
import { steerable } from '../model/steerable.ts';
import type { StoredModel } from '../model/stored-model.ts';
import { newModel, trimModel } from '../model/vocabulary.ts';
import { unrounded, weightSpecs } from '../networks/weight-arrays.ts';
import { seededRandom, shuffled } from '../random.ts';
import { isEnglish } from '../text/english.ts';
import { Tokeniser } from '../text/tokeniser.ts';
import type { Corpus, LabelledPair, Texts } from './corpus.ts';
import type { RunOptions, Settings } from './settings.ts';

export interface DataOptions {
  /** A file of pairs, or the pairs themselves. A trained model can do with `unlabelled` alone. */
  pairs?: string | readonly LabelledPair[];
  /** A file with one raw text a line, or the texts themselves. */
  unlabelled?: string | readonly string[];
  /** Default: a tenth of `pairs`, at most 1,000, that shares no sentence with the rest. */
  valid?: string | readonly Pair[];
}

const isNonBlank = (text: unknown): boolean => typeof text === 'string' && text.trim() !== '';

async function pairsOf(
  given: string | readonly LabelledPair[],
  name: string,
  withNegatives = false,
): Promise<readonly LabelledPair[]> {
  if (typeof given === 'string') return withNegatives ? readLabelledPairs(given) : readPairs(given);
  if (!Array.isArray(given) || given.length === 0)
    throw new InputError(`${name} must be a file or a non-empty list of pairs.`);
  const faulty = given.findIndex((pair) => !isNonBlank(pair?.source) || !isNonBlank(pair.target));
  if (faulty >= 0) throw new InputError(`${name}[${faulty}] needs a source and a target, both text.`);
  if (!given.some(isParaphrase)) throw new InputError(`${name} holds no paraphrases: every pair is labelled 0.`);
  return withNegatives ? given : given.filter(isParaphrase);
}

async function rawTextsOf(given: string | readonly string[]): Promise<readonly string[]> {
  if (typeof given === 'string') return readTexts(given);
  if (!Array.isArray(given) || given.length === 0 || given.length > MAX_TEXTS)
    throw new InputError(`unlabelled must be a file or a list of 1 to ${MAX_TEXTS.toLocaleString('en')} texts.`);
  const faulty = given.findIndex((text) => !isNonBlank(text));
  if (faulty >= 0) throw new InputError(`unlabelled[${faulty}] must be text.`);
  return given;
}

export async function textsOf({ pairs, valid, unlabelled }: DataOptions, settings: Settings): Promise<Texts> {
  return {
    train: pairs === undefined ? [] : await pairsOf(pairs, 'pairs', settings.diversify?.negatives),
    valid: valid === undefined ? undefined : await pairsOf(valid, 'valid'),
    raw: unlabelled === undefined ? [] : await rawTextsOf(unlabelled),
  };
}

/** A model that is taught another language must stop declining it. */
function withLanguageOf(texts: readonly string[], { config, tokeniser: json }: StoredModel): StoredModel['config'] {
  if (!config.englishOnly) return config;
  const tokeniser = new Tokeniser(json);
  const sample = shuffled(texts, seededRandom('language')).slice(0, 200);
  const english = sample.filter((text) => isEnglish(text, tokeniser));
  return english.length >= 0.6 * sample.length ? config : { ...config, englishOnly: undefined };
}

async function baseModel(
  { from, tokenizer }: RunOptions,
  settings: Settings,
  { train, valid = [], raw }: Texts,
): Promise<StoredModel> {
  const texts = [...train, ...valid].flatMap(({ source, target }) => [source, target]).concat(raw);
  if (settings.width)
    return newModel(await loadTokeniser(tokenizer ?? embeddedModel), texts, { ...settings, width: settings.width });
  const stored = await loadModel(from);
  const model = {
    ...stored,
    config: withLanguageOf(texts, stored),
    weights: unrounded(stored.weights, weightSpecs(stored.config.network)),
  };
  return settings.trim ? trimModel(model, texts) : model;
}

/** Small, since z has little to say once a decoder attends to the source. */
const latent = 64;

export async function startingModel(options: RunOptions, settings: Settings, texts: Texts): Promise<StoredModel> {
  const { method, history = false, diversify, seed } = settings;
  const base = await baseModel(options, settings, texts);
  if (diversify) return steerable(base, { latent, guide: diversify.guide, history }, seed);
  const model = history ? { ...base, config: { ...base.config, readsHistory: true } } : base;
  return method === 'vae' ? steerable(model, { latent, guide: false, history: false }, seed) : model;
}

export function fingerprintOf(settings: Settings, model: StoredModel, { raw, ...pairs }: Corpus): string {
  const hash = createHash('sha256').update(JSON.stringify([settings, model.config, model.tokeniser]));
  for (const array of Object.values(model.weights)) hash.update(bytesOf(array));
  for (const [name, part] of Object.entries(pairs))
    for (const { source, target } of part) hash.update(`${name} ${source} ${target}`);
  for (const text of raw) hash.update(`raw ${text}`);
  return hash.digest('hex');
}
