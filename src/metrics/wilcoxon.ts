import { sum } from './arithmetic.ts';
import { checkPaired } from './paired.ts';

export interface Wilcoxon {
  /** The sum of the ranks of the rows on which the first system is ahead. */
  statistic: number;
  p: number;
}

// Where SciPy changes from the exact distribution to the normal one.
const MAX_EXACT = 50;
const MAX_EXACT_WITH_TIES = 13;

/** P(|Z| > z) for a standard normal Z: by a series near the middle, and Laplace's continued fraction in the tail. */
function normalTails(z: number): number {
  const twiceDensity = Math.sqrt(2 / Math.PI) * Math.exp((-z * z) / 2);
  let nested = z;
  if (z > 3) {
    for (let term = 100; term > 0; term--) nested = z + term / nested;
    return twiceDensity / nested;
  }
  for (let term = 100; term > 0; term--) nested = z + (nested * z * z) / (2 * term + 1);
  return 1 - twiceDensity * nested;
}

/** The chance that ranks given random signs have a positive sum of `limit` or less. Tied ranks may end in a half. */
function exactLowerTail(ranks: number[], limit: number): number {
  let chances: number[] = Array.from({ length: 2 * limit + 1 }, (_, halves) => (halves === 0 ? 1 : 0));
  for (const rank of ranks)
    chances = chances.map((chance, halves, old) => (chance + (old[halves - 2 * rank] ?? 0)) / 2);
  return sum(chances);
}

/** Wilcoxon's two-sided signed-rank test on paired scores, as `scipy.stats.wilcoxon` does it by default. */
export function wilcoxon(first: readonly number[], second: readonly number[]): Wilcoxon {
  checkPaired(first, second);
  const differences = first
    .map((score, row) => score - second[row])
    .filter((difference) => difference !== 0)
    .sort((one, other) => Math.abs(one) - Math.abs(other));
  const ranks: number[] = [];
  let tieCorrection = 0;
  for (let start = 0, end = 1; start < differences.length; end++) {
    if (Math.abs(differences[end]) === Math.abs(differences[start])) continue;
    tieCorrection += (end - start) ** 3 - (end - start);
    for (const rank = (start + 1 + end) / 2; start < end; start++) ranks.push(rank);
  }
  const n = ranks.length;
  if (n === 0) return { statistic: 0, p: 1 };
  const statistic = sum(ranks.filter((_, index) => differences[index] > 0));
  const expected = (n * (n + 1)) / 4;
  const distance = Math.abs(statistic - expected);
  const hasTies = tieCorrection > 0 || n < first.length;
  if (first.length <= (hasTies ? MAX_EXACT_WITH_TIES : MAX_EXACT)) {
    return { statistic, p: Math.min(1, 2 * exactLowerTail(ranks, expected - distance)) };
  }
  return { statistic, p: normalTails(distance / Math.sqrt((n * (n + 1) * (2 * n + 1)) / 24 - tieCorrection / 48)) };
}
