// Trains one setting with one seed, and records what the model writes for the test sources.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { hardware } from '../../bench/results.ts';
import { readJson, writeJson } from '../../src/files.ts';
import { loadModel, saveModel } from '../../src/model/folder.ts';
import { trimModel } from '../../src/model/vocabulary.ts';
import { loadParaphraser } from '../../src/paraphrase/load.ts';
import { type Progress, type TrainOptions, train, type Validation } from '../../src/training/index.ts';
import { readPart, testSets, trainingData } from './corpora.ts';
import { continuesDual, pretrainedModel, type Setting, type Size } from './settings.ts';

export interface Run extends Setting {
  seed: number;
}

export interface Place extends Pick<TrainOptions, 'device' | 'threads'> {
  data: string;
  /** Holds the models and the records. */
  work: string;
  /** The GPU's name, for the record. */
  gpu?: string;
}

export interface RunRecord {
  minutes: number;
  hardware: string;
  unlabelled: number;
  history: Validation[];
  /** Each test source with its output. */
  outputs: [string, string][];
}

export function nameOf({ corpus, start, labelled, unlabelled, method, seed }: Run): string {
  return [corpus, start, labelled, method, ...(unlabelled ? [unlabelled] : []), `seed${seed}`].join('_');
}

export const recordPath = (run: Run, work: string): string => join(work, `${nameOf(run)}.json`);
const pretrainedFolder = (work: string): string => join(work, 'pretrained');
export const dualOf = (run: Run): Run => ({ ...run, method: 'dual', unlabelled: 0 });

/** Every second stage, and its control, goes on from the `dual` run's model. */
function recipeOf(run: Run, size: Size, work: string, raw: string[]): Omit<TrainOptions, 'out'> {
  if (!continuesDual(run)) {
    const from = run.start === 'pretrained' ? pretrainedFolder(work) : 'scratch';
    return { ...size.firstStage(run), from, method: run.method === 'dual' ? 'dual' : 'supervised' };
  }
  const [from, steps] = [join(work, nameOf(dualOf(run))), size.furtherSteps(run)];
  // With the seed that a second stage takes, the control sees the same batches of pairs.
  const control = { from, steps, chooseBy: 'ibleu', seed: run.seed + 1 } as const;
  if (run.method === 'dual-continued') return control;
  if (run.method === 'dual-marked') return { ...control, copyLimit: size.semi.copyLimit };
  const prior = run.method === 'semi' ? { prior: true } : { prior: false, priorEpochs: undefined };
  return { ...size.semi, ...prior, from, epochs: 0, semiSteps: steps, unlabelled: raw };
}

/** One start for every pretrained run, with the pieces that the corpus's training rows use. */
export async function preparePretrained(corpus: string, { data, work }: Place): Promise<void> {
  if (existsSync(join(pretrainedFolder(work), 'config.json'))) return;
  const texts = (await readPart(data, corpus, 'train')).flatMap(({ source, references }) => [source, ...references]);
  await saveModel(pretrainedFolder(work), await trimModel(await loadModel(pretrainedModel), texts));
}

/** Counts training time across interruptions, in a file of its own. */
async function stopwatch(path: string): Promise<() => Promise<number>> {
  const started = Date.now() - (existsSync(path) ? 60_000 * Number(await readJson(path)) : 0);
  return async () => {
    const minutes = (Date.now() - started) / 60_000;
    await writeJson(path, minutes);
    return minutes;
  };
}

export async function carryOut(run: Run, size: Size, { data, work, gpu, device, threads }: Place): Promise<void> {
  const out = join(work, nameOf(run));
  const { pairs, valid, raw } = await trainingData(data, run, size.validRows);
  const lap = await stopwatch(`${out}.minutes`);
  let lastLap: Promise<unknown> = Promise.resolve();
  const onProgress = ({ stage, step, steps, loss }: Progress): void => {
    if (step % 100 > 0) return;
    lastLap = lastLap.then(lap);
    console.error(`${nameOf(run)}: ${stage} step ${step} of ${steps}, loss ${loss.toFixed(3)}`);
  };
  const recipe = { ...size.common(run), ...recipeOf(run, size, work, raw) };
  const { history } = await train({ seed: run.seed, ...recipe, pairs, valid, out, device, threads, onProgress });
  const minutes = await lastLap.then(lap);

  const tests = await testSets(data, run.corpus);
  const sources = [...new Set(tests.flatMap(([, examples]) => examples.map(({ source }) => source)))];
  const model = await loadParaphraser({ model: out, threads });
  const outputs = await model.generate(sources, { strategy: 'greedy' });
  await model.dispose();
  const record: RunRecord = {
    minutes,
    hardware: gpu ? `${gpu} by ${device}; ${hardware()}` : hardware(),
    unlabelled: raw.length,
    history,
    outputs: sources.map((source, row) => [source, outputs[row][0]]),
  };
  await writeJson(recordPath(run, work), record);
}
