// From the runs' records to the rows of the results. With several seeds, a score is their mean.

import { existsSync } from 'node:fs';
import { rounded } from '../../bench/figures.ts';
import { baselineOutputs, type EvaluateOptions, type Example, evaluate } from '../../src/evaluation/index.ts';
import { readJson } from '../../src/files.ts';
import { mean } from '../../src/metrics/arithmetic.ts';
import { type Place, recordPath } from '../runner.ts';
import { testSets } from './corpora.ts';
import { nameOf, type RunRecord } from './one-run.ts';
import { continuesDual, type Method, type Setting, type Size } from './settings.ts';

export interface Row extends Partial<Omit<Setting, 'method'>> {
  test: string;
  method: Method | 'copy';
  minutes: number;
  [score: string]: unknown;
}

async function recordsOf(setting: Setting, { seeds }: Size, work: string): Promise<RunRecord[] | undefined> {
  const paths = seeds.map((seed) => recordPath(nameOf({ ...setting, seed }), work));
  return paths.every(existsSync) ? ((await Promise.all(paths.map(readJson))) as RunRecord[]) : undefined;
}

function outputsOf(records: RunRecord[], examples: Example[]): string[][] {
  const bySeed = records.map(({ outputs }) => new Map(outputs));
  return examples.map(({ source }) => bySeed.map((outputs) => outputs.get(source) as string));
}

/** A second stage is tested against its control, or against the model that it started from if it has none. */
function rivalOf(setting: Setting, { settings }: Size): Setting | undefined {
  if (!continuesDual(setting)) return undefined;
  const { corpus, start, labelled } = setting;
  const siblings = settings.filter(
    (other) => other !== setting && other.corpus === corpus && other.start === start && other.labelled === labelled,
  );
  return siblings.find(({ method }) => method === 'dual-continued') ?? siblings.find(({ method }) => method === 'dual');
}

async function scoresOf(examples: Example[], outputs: string[][], options: EvaluateOptions): Promise<object> {
  const { rows, outputsPerSource, signature, notes, comparison, ...scores } = await evaluate(examples, outputs, {
    protocol: 'yu',
    metrics: ['bleu', 'rouge'],
    ...options,
  });
  const tests = comparison && {
    iBleuGain: comparison.iBleu.difference,
    iBleuBootstrapP: comparison.iBleu.p,
    bleu4BootstrapP: comparison.bleu4.p,
    rougeLGain: comparison.rougeL.difference,
    rougeLWilcoxonP: comparison.rougeL.p,
  };
  return Object.fromEntries(Object.entries({ ...scores, ...tests }).map(([name, value]) => [name, rounded(value)]));
}

function isRowOf(row: Row, { corpus, start, labelled, unlabelled, method }: Setting): boolean {
  const wanted = { corpus, start, labelled, method, ...(unlabelled !== 'rest' && { unlabelled }) };
  return Object.entries(wanted).every(([name, value]) => row[name] === value);
}

async function rowsOf(setting: Setting, size: Size, { data, work }: Place, options: EvaluateOptions): Promise<Row[]> {
  const { corpus, start, labelled, method } = setting;
  const records = await recordsOf(setting, size, work);
  if (!records) return [];
  const rival = rivalOf(setting, size);
  const rivalRecords = rival && (await recordsOf(rival, size, work));
  const [{ unlabelled, hardware }] = records;
  const minutes = rounded(mean(records.map((record) => record.minutes)), 3);
  const rows: Row[] = [];
  for (const [test, examples] of await testSets(data, corpus)) {
    const against = rivalRecords && outputsOf(rivalRecords, examples);
    const scores = await scoresOf(examples, outputsOf(records, examples), { ...options, against });
    const testedAgainst = against && rival?.method;
    rows.push({ corpus, test, start, labelled, unlabelled, method, minutes, ...scores, testedAgainst, hardware });
  }
  return rows;
}

/** A setting that has not been run here with every seed keeps its `earlier` rows, if it has any. */
export async function tableOf(
  size: Size,
  place: Place,
  earlier: readonly Row[],
  options: EvaluateOptions = {},
): Promise<Row[]> {
  const rows: Row[] = [];
  for (const setting of size.settings) {
    const { corpus } = setting;
    const fresh = await rowsOf(setting, size, place, options);
    const own = fresh.length > 0 ? fresh : earlier.filter((row) => isRowOf(row, setting));
    if (own.length > 0 && !rows.some((row) => row.corpus === corpus)) {
      for (const [test, examples] of await testSets(place.data, corpus)) {
        const scores = await scoresOf(examples, baselineOutputs(examples, 'copy'), options);
        rows.push({ corpus, test, labelled: 0, unlabelled: 0, method: 'copy', minutes: 0, ...scores });
      }
    }
    rows.push(...own);
  }
  return rows;
}
