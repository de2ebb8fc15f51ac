// Trains one setting with one seed, and records what the model writes for the test sources.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { writeJson } from '../../src/files.ts';
import { loadModel, saveModel } from '../../src/model/folder.ts';
import { trimModel } from '../../src/model/vocabulary.ts';
import { Writer } from '../../src/paraphrase/writer.ts';
import { loadTemplatePredictor } from '../../src/text/template-file.ts';
import type { TrainOptions } from '../../src/training/index.ts';
import { readPart } from '../parts.ts';
import { type Place, recordPath, type Training, timedTraining } from '../runner.ts';
import { testSets, trainingData } from './corpora.ts';
import { continuesDual, pretrainedModel, type Setting, type Size } from './settings.ts';

export interface Run extends Setting {
  seed: number;
}

export interface RunRecord extends Training {
  unlabelled: number;
  /** Each test source with its output. */
  outputs: [string, string][];
}

export function nameOf({ corpus, start, labelled, unlabelled, method, seed }: Run): string {
  return [corpus, start, labelled, method, ...(unlabelled ? [unlabelled] : []), `seed${seed}`].join('_');
}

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
  if (run.method === 'dual-penalised') return { ...control, copyPenalty: size.semi.copyPenalty };
  const prior = run.method === 'semi' ? { prior: true } : { prior: false, priorEpochs: undefined };
  return { ...size.semi, ...prior, from, epochs: 0, semiSteps: steps, unlabelled: raw };
}

/** One start for every pretrained run, with the pieces that the corpus's training rows use. */
export async function preparePretrained(corpus: string, { data, work }: Place): Promise<void> {
  if (existsSync(join(pretrainedFolder(work), 'config.json'))) return;
  const texts = (await readPart(data, corpus, 'train')).flatMap(({ source, references }) => [source, ...references]);
  await saveModel(pretrainedFolder(work), await trimModel(await loadModel(pretrainedModel), texts));
}

export async function carryOut(run: Run, size: Size, place: Place): Promise<void> {
  const { data, work, threads } = place;
  const { pairs, valid, raw } = await trainingData(data, run, size.validRows(run));
  const recipe = { seed: run.seed, ...size.common(run), ...recipeOf(run, size, work, raw) };
  const training = await timedTraining(nameOf(run), { ...recipe, pairs, valid }, place);

  const tests = await testSets(data, run.corpus);
  const sources = [...new Set(tests.flatMap(([, examples]) => examples.map(({ source }) => source)))];
  const model = await Writer.create(await loadModel(join(work, nameOf(run))), { threads });
  const outputs = await model.generate(sources, { strategy: 'greedy' }, loadTemplatePredictor);
  await model.release();
  const record: RunRecord = {
    ...training,
    unlabelled: raw.length,
    outputs: sources.map((source, row) => [source, outputs[row][0]]),
  };
  await writeJson(recordPath(nameOf(run), work), record);
}
