import { seededRandom } from '../random.ts';
import { sumVectors } from './arithmetic.ts';
import { checkPaired } from './paired.ts';

export interface Bootstrap {
  /** The first system's score less the second's. */
  difference: number;
  /** The 95% percentile interval of the difference. */
  interval: [number, number];
  p: number;
}

const RESAMPLES = 1000;

/**
 * The paired bootstrap (Koehn 2004), for a corpus score that is a function of statistics summed over rows.
 * The two-sided p is the share of resamples whose difference strays from the real one by as much as 0 does.
 */
export function pairedBootstrap(
  first: readonly number[][],
  second: readonly number[][],
  score: (totals: number[]) => number,
  seed: number,
): Bootstrap {
  checkPaired(first, second);
  const differenceOn = (rows: number[]): number =>
    score(sumVectors(rows.map((row) => first[row]))) - score(sumVectors(rows.map((row) => second[row])));
  const difference = differenceOn([...first.keys()]);
  const random = seededRandom('bootstrap', seed);
  const resampled = Float64Array.from({ length: RESAMPLES }, () =>
    differenceOn(first.map(() => Math.floor(random() * first.length))),
  ).sort();
  const asFar = resampled.filter((value) => Math.abs(value - difference) >= Math.abs(difference)).length;
  const tail = RESAMPLES / 40;
  return { difference, interval: [resampled[tail], resampled[RESAMPLES - 1 - tail]], p: (asFar + 1) / (RESAMPLES + 1) };
}
