import { type Random, shuffled } from '../random.ts';
import { clustersOf } from './clusters.ts';
import { isParaphrase, type Pair, pairsOf, type Row } from './rows.ts';

/** Park et al. use each of an image's captions once at most: five give two pairs. */
function disjointPairs(row: Row, random: Random): Pair[] {
  if (!('sentences' in row)) return pairsOf(row);
  const ring = pairsOf({ sentences: shuffled(row.sentences, random) });
  return ring.slice(0, -1).filter((_, index) => index % 2 === 0);
}

/** Gives each source the target of a pair from another cluster. */
function swapTargets(clusters: Pair[][]): Pair[] {
  const lined = clusters.flatMap((pairs, cluster) => pairs.map((pair) => ({ pair, cluster })));
  // Moving along by the largest cluster's size leaves every cluster, unless that one holds over half of the pairs.
  const step = clusters.reduce((largest, pairs) => Math.max(largest, pairs.length), 0);
  return lined.flatMap(({ pair, cluster }, index) => {
    const other = lined[(index + step) % lined.length];
    return other.cluster === cluster ? [] : [{ source: pair.source, target: other.pair.target }];
  });
}

/** A corpus as labelled pairs with as many negatives as positives: its own, topped up with swapped paraphrases. */
export function withNegatives(rows: readonly Row[], random: Random): Row[] {
  const paraphrases = rows.filter(isParaphrase);
  const clusters = shuffled(clustersOf(paraphrases), random).map((members) =>
    members.flatMap((index) => disjointPairs(paraphrases[index], random)),
  );
  const positives = clusters.flat();
  const own = rows.filter((row) => !isParaphrase(row)).flatMap(pairsOf);
  const negatives = [...shuffled(own, random), ...shuffled(swapTargets(clusters), random)].slice(0, positives.length);
  return [
    ...positives.map((pair): Row => ({ ...pair, label: 1 })),
    ...negatives.map((pair): Row => ({ ...pair, label: 0 })),
  ];
}
