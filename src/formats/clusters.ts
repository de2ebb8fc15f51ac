import { type Row, sentencesOf } from './rows.ts';

/** Sentences that differ only in case, spacing or punctuation count as one. */
export function sentenceKey(sentence: string): string {
  return sentence
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s\p{P}]+/gu, '');
}

/** Groups the indices of rows that are linked by shared sentences, however long the chain. */
export function clustersOf(rows: readonly Row[]): number[][] {
  const parents = rows.map((_, index) => index);
  const rootOf = (index: number): number => {
    let node = index;
    while (parents[node] !== node) {
      parents[node] = parents[parents[node]];
      node = parents[node];
    }
    return node;
  };
  const firstRowWith = new Map<string, number>();
  rows.forEach((row, index) => {
    for (const key of sentencesOf(row).map(sentenceKey)) {
      const earlier = firstRowWith.get(key);
      if (earlier === undefined) firstRowWith.set(key, index);
      else parents[rootOf(index)] = rootOf(earlier);
    }
  });
  const members: number[][] = rows.map(() => []);
  for (const index of rows.keys()) members[rootOf(index)].push(index);
  return members.filter((cluster) => cluster.length > 0);
}
