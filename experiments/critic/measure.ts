// How well `score` tells paraphrases from near misses: npx tsx experiments/critic/measure.ts DATA

import { rounded } from '../../bench/figures.ts';
import { writeResults } from '../../bench/results.ts';
import { mean, sum } from '../../src/metrics/arithmetic.ts';
import { embeddedCritic, folderFiles } from '../../src/model/folder.ts';
import { readCritic } from '../../src/model/read.ts';
import { Critic } from '../../src/paraphrase/critic.ts';
import { readLabelled } from './mix.ts';

const tests = {
  'quora-test-unseen': ['papers/quora/test-unseen', 'papers/quora/test-unseen-negatives'],
  'paws-test': ['judged/paws-test'],
};

interface Scored {
  meaning: number;
  label: number;
}

/** The chance that a paraphrase scores above a pair that is not one. */
function areaUnderCurve(scored: readonly Scored[]): number {
  const [positives, negatives] = [1, 0].map((label) => scored.filter((row) => row.label === label));
  return mean(positives.map((one) => mean(negatives.map((other) => (1 + Math.sign(one.meaning - other.meaning)) / 2))));
}

/** The mean gap between the score and the share of paraphrases, over ten bands of score. */
function calibrationError(scored: readonly Scored[]): number {
  const gaps = Array(10).fill(0);
  for (const { meaning, label } of scored) gaps[Math.min(Math.floor(10 * meaning), 9)] += meaning - label;
  return sum(gaps.map(Math.abs)) / scored.length;
}

const [data] = process.argv.slice(2);
const critic = await Critic.create(await readCritic(folderFiles(embeddedCritic)));
const rows: object[] = [];
for (const [test, names] of Object.entries(tests)) {
  const pairs = (await Promise.all(names.map((name) => readLabelled(data, name)))).flat();
  const scored = (await critic.assess(pairs)).map(({ meaning }, row) => ({ meaning, label: pairs[row].label }));
  const [auc, error] = [areaUnderCurve(scored), calibrationError(scored)].map((value) => rounded(value, 3));
  rows.push({ test, pairs: pairs.length, auc, calibrationError: error });
}
console.table(rows);
writeResults('critic', 'npx tsx experiments/critic/measure.ts DATA', rows);
