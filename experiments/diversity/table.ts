// From a run's record to its row: the paper's columns, then meaning and obedience.

import type { Claim } from '../../bench/entailment.ts';
import { rounded } from '../../bench/figures.ts';
import { evaluate, loadTemplatePredictor } from '../../src/evaluation/index.ts';
import { mean } from '../../src/metrics/arithmetic.ts';
import { guideLabeller, guidesFor } from '../../src/text/guide.ts';
import type { RunRecord } from './one-run.ts';

export interface Row {
  corpus: string;
  method: string;
  [score: string]: unknown;
}

/** The outside judge is slow, so it reads the sets of this many sources. */
const judgedSources = 100;

const percent = (outcomes: readonly boolean[]): number => 100 * mean(outcomes.map(Number));

/** A set asks for each value of Syn and of Lex equally often, so these are averaged over both requests. */
async function obedienceOf({ examples, outputs }: RunRecord): Promise<Record<string, number>> {
  const [guideOf, asked] = [guideLabeller(await loadTemplatePredictor()), guidesFor({})];
  const obeyed = (part: number): boolean[] =>
    outputs.flatMap((set, row) =>
      set.map((text, slot) => guideOf(examples[row].source, text)[part] === asked[slot % asked.length][part]),
    );
  return { synObeyed: percent(obeyed(1)), lexObeyed: percent(obeyed(2)) };
}

export async function rowOf(name: string, record: RunRecord, judge: (claims: Claim[]) => boolean[]): Promise<Row> {
  const { examples, outputs, minutes, hardware } = record;
  const [corpus, method] = name.split('_');
  const { rows, outputsPerSource, signature, notes, comparison, ...scores } = await evaluate(examples, outputs, {
    protocol: 'park',
  });
  const claims = outputs
    .slice(0, judgedSources)
    .flatMap((set, row) => set.map((text): Claim => [examples[row].source, text]));
  const figures = {
    minutes,
    ...scores,
    entailed: percent(judge(claims)),
    ...(record.isGuided && (await obedienceOf(record))),
  };
  const shortened = Object.entries(figures).map(([figure, value]) => [figure, value && rounded(value)]);
  return { corpus, method, sources: rows, ...Object.fromEntries(shortened), hardware };
}
