import { seededRandom, shuffled } from '../random.ts';
import { clustersOf } from './clusters.ts';
import { isParaphrase, type Row } from './rows.ts';

/**
 * Holds out about `count` paraphrase rows, in whole clusters, so that no sentence or duplicate of it is on both sides.
 * Both sides keep their order. `train` is never left without a paraphrase, so `valid` may be empty.
 */
export function holdOut<T extends Row>(rows: readonly T[], count: number, seed: number): { train: T[]; valid: T[] } {
  const clusters = shuffled(clustersOf(rows), seededRandom('hold out', seed)).map((members) => ({
    members,
    size: members.filter((index) => isParaphrase(rows[index])).length,
  }));
  const total = clusters.reduce((sum, { size }) => sum + size, 0);
  // A cluster that would fill over a tenth of the held-out rows is a last resort, and then the smallest go first.
  const bulk = (size: number): number => Math.max(size, count / 10, 1);
  clusters.sort((one, other) => bulk(one.size) - bulk(other.size));

  const held = new Set<number>();
  let taken = 0;
  for (const { members, size } of clusters) {
    if (taken >= count) break;
    const overshoots = taken > 0 && taken + size > count;
    if (overshoots || taken + size === total) continue;
    for (const index of members) held.add(index);
    taken += size;
  }
  return { train: rows.filter((_, index) => !held.has(index)), valid: rows.filter((_, index) => held.has(index)) };
}
