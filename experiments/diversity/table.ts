// From a run's record to its row: the paper's columns, then meaning and obedience.

import type { Claim } from '../../bench/entailment.ts';
import { rounded } from '../../bench/figures.ts';
import { evaluate, loadTemplatePredictor } from '../../src/evaluation/index.ts';
import { sentenceKey } from '../../src/formats/clusters.ts';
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

type Judge = (claims: Claim[]) => boolean[];
type Figures = Record<string, number | undefined>;

/** A set asks for each value of Syn and of Lex equally often, so these are averaged over both requests. Outputs
 * have no capitals, so sources lose theirs. */
async function obedienceOf(sources: string[], outputs: string[][]): Promise<Figures> {
  const [guideOf, asked] = [guideLabeller(await loadTemplatePredictor()), guidesFor({})];
  const obeyed = (part: number): boolean[] =>
    outputs.flatMap((set, row) =>
      set.map((text, slot) => guideOf(sources[row].toLowerCase(), text)[part] === asked[slot % asked.length][part]),
    );
  return { synObeyed: percent(obeyed(1)), lexObeyed: percent(obeyed(2)) };
}

function entailedShare(sources: string[], outputs: string[][], judge: Judge): number {
  return percent(
    judge(outputs.slice(0, judgedSources).flatMap((set, row) => set.map((text): Claim => [sources[row], text]))),
  );
}

async function figuresOf({ examples, isGuided }: RunRecord, outputs: string[][], judge: Judge): Promise<Figures> {
  const { rows, outputsPerSource, signature, notes, comparison, ...scores } = await evaluate(examples, outputs, {
    protocol: 'park',
  });
  const sources = examples.map(({ source }) => source);
  const figures = {
    ...scores,
    entailed: entailedShare(sources, outputs, judge),
    // A copy is always entailed, and is no paraphrase.
    copies: percent(outputs.flatMap((set, row) => set.map((text) => sentenceKey(text) === sentenceKey(sources[row])))),
    ...(isGuided && (await obedienceOf(sources, outputs))),
  };
  return Object.fromEntries(Object.entries(figures).map(([figure, value]) => [figure, value && rounded(value)]));
}

export async function rowOf(name: string, record: RunRecord, judge: Judge): Promise<Row> {
  const { examples, outputs, unranked, minutes, history, kl, hardware } = record;
  const [corpus, method] = name.split('_');
  const sources = examples.map(({ source }) => source);
  const references = examples.map(({ references: [first] }) => [first]);
  return {
    corpus,
    method,
    sources: sources.length,
    minutes: minutes && rounded(minutes),
    steps: history && Object.fromEntries(history.map(({ stage, step }) => [stage, step])),
    kl: kl && rounded(kl),
    ...(await figuresOf(record, outputs, judge)),
    referencesEntailed: rounded(entailedShare(sources, references, judge)),
    unranked: unranked && (await figuresOf(record, unranked, judge)),
    hardware,
  };
}
