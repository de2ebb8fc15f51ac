// In place of the paper's user study: unnamed sets, in a new order for each source, and a tally of how they were ranked.

import { rounded } from '../../bench/figures.ts';
import { mean } from '../../src/metrics/arithmetic.ts';
import { seededRandom, shuffled } from '../../src/random.ts';
import type { RunRecord } from './one-run.ts';

export const rankedSources = 20;
const qualities = ['meaning', 'diversity'] as const;

/** The sets' letters, best first, such as "CAB". */
export type Ranking = Record<(typeof qualities)[number], string>;

export interface Question {
  source: string;
  sets: Record<string, string[]>;
}

const letterOf = (place: number): string => String.fromCharCode(65 + place);
const orderFor = (methods: string[], row: number): string[] => shuffled(methods.toSorted(), seededRandom('sheet', row));

export function sheetOf(records: Record<string, Pick<RunRecord, 'examples' | 'outputs'>>): Question[] {
  const methods = Object.keys(records);
  return records[methods[0]].examples.slice(0, rankedSources).map(({ source }, row) => ({
    source,
    sets: Object.fromEntries(
      orderFor(methods, row).map((method, place) => [letterOf(place), records[method].outputs[row]]),
    ),
  }));
}

/** Each ranker gives one ranking for each question of the sheet. */
export function tally(methods: string[], rankers: Ranking[][]): Record<string, unknown>[] {
  const letters = methods.map((_, place) => letterOf(place)).join('');
  const isWhole = (ranking: Ranking): boolean =>
    qualities.every((quality) => [...ranking[quality]].sort().join('') === letters);
  if (!rankers.every((rankings) => rankings.length === rankedSources && rankings.every(isWhole)))
    throw new Error(`Each ranker must order all of ${letters}, twice for each of ${rankedSources} sources.`);
  return methods.map((method) => {
    const figures = qualities.map((quality) => {
      const ranks = rankers.flatMap((rankings) =>
        rankings.map((ranking, row) => 1 + ranking[quality].indexOf(letterOf(orderFor(methods, row).indexOf(method)))),
      );
      const first = 100 * mean(ranks.map((rank) => Number(rank === 1)));
      return [quality, { meanRank: rounded(mean(ranks)), first: rounded(first) }];
    });
    return { method, rankers: rankers.length, ...Object.fromEntries(figures) };
  });
}
