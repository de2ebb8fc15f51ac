import { createHash } from 'node:crypto';
import { bytesOf } from '../engine/array.ts';
import { InputError } from '../errors.ts';
import { type Pair, readPairs } from '../formats/pairs.ts';
import { embeddedModel, loadModel, loadTokeniser } from '../model/folder.ts';
import type { StoredModel } from '../model/stored-model.ts';
import { newModel, trimModel } from '../model/vocabulary.ts';
import { unrounded, weightSpecs } from '../networks/weight-arrays.ts';
import { type Corpus, tokeniseCorpus } from './corpus.ts';
import { Learner } from './learner.ts';
import { bestOf, runLoop, type Watchers } from './loop.ts';
import { RunFolder, type Validation } from './run-folder.ts';
import { methods, type RunOptions, resolveSettings, type Settings } from './settings.ts';

export interface TrainOptions extends RunOptions, Watchers {
  /** A file of pairs, or the pairs themselves. */
  pairs: string | readonly Pair[];
  /** Default: a tenth of `pairs`, at most 1,000, that shares no sentence with the rest. */
  valid?: string | readonly Pair[];
  /** The model folder to write. The same options resume an unfinished run in it. */
  out: string;
}

export interface TrainResult {
  /** The validation whose model `out` holds. Step 0 means that nothing beat the starting model. */
  best: Validation;
  history: Validation[];
}

async function pairsOf(given: string | readonly Pair[], name: string): Promise<Pair[]> {
  if (typeof given === 'string') return readPairs(given);
  const isText = (text: unknown): boolean => typeof text === 'string' && text.trim() !== '';
  if (!Array.isArray(given) || given.length === 0)
    throw new InputError(`${name} must be a file or a non-empty list of pairs.`);
  const faulty = given.findIndex((pair) => !isText(pair?.source) || !isText(pair.target));
  if (faulty >= 0) throw new InputError(`${name}[${faulty}] needs a source and a target, both text.`);
  return given;
}

async function startingModel(
  { from, tokenizer }: RunOptions,
  settings: Settings,
  pairs: readonly Pair[],
): Promise<StoredModel> {
  const texts = pairs.flatMap(({ source, target }) => [source, target]);
  if (settings.width)
    return newModel(await loadTokeniser(tokenizer ?? embeddedModel), texts, { ...settings, width: settings.width });
  const stored = await loadModel(from);
  const model = { ...stored, weights: unrounded(stored.weights, weightSpecs(stored.config.network)) };
  return settings.trim ? trimModel(model, texts) : model;
}

function fingerprintOf(settings: Settings, model: StoredModel, data: Corpus): string {
  const hash = createHash('sha256').update(JSON.stringify([settings, model.config, model.tokeniser]));
  for (const array of Object.values(model.weights)) hash.update(bytesOf(array));
  for (const [name, pairs] of Object.entries({ ...data }))
    for (const { source, target } of pairs) hash.update(`${name} ${source} ${target}`);
  return hash.digest('hex');
}

export async function train(options: TrainOptions): Promise<TrainResult> {
  const { pairs, valid, out, signal, onProgress, onNotice = () => {}, ...run } = options;
  const settings = resolveSettings(run);
  if (typeof out !== 'string' || out === '') throw new InputError('out must name a folder.');
  await RunFolder.inspect(out);

  // In a function of its own, so that the starting weights are not kept alive beside the trained ones.
  const prepare = async (): Promise<{ fingerprint: string; learner: Learner; data: Corpus }> => {
    const trainPairs = await pairsOf(pairs, 'pairs');
    const validPairs = valid === undefined ? undefined : await pairsOf(valid, 'valid');
    const model = await startingModel(run, settings, [...trainPairs, ...(validPairs ?? [])]);
    signal?.throwIfAborted();
    const data = tokeniseCorpus(trainPairs, validPairs, model, settings.seed, onNotice);
    const fingerprint = fingerprintOf(settings, model, data);
    return {
      fingerprint,
      data,
      learner: await Learner.create(model, methods[settings.method], { ...run, ...settings }),
    };
  };
  const { fingerprint, learner, data } = await prepare();
  try {
    const folder = await RunFolder.claim(out, fingerprint, settings);
    if (folder.finished) {
      // Fails if the model has since been removed or damaged.
      await loadModel(out);
      onNotice(`${out} already holds this run, finished.`);
    }
    const history =
      folder.finished ?? (await runLoop(learner, data, settings, folder, { signal, onProgress, onNotice }));
    await folder.finish(history);
    return { best: bestOf(history), history };
  } finally {
    await learner.release();
  }
}
