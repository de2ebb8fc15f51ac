import { paraphrasesIn, readCorpus, readParaphrases } from './corpus.ts';
import { isParaphrase, type Pair, pairsOf, type Row } from './rows.ts';

export type { Pair };

/** The paraphrase pairs of a corpus in any supported format. */
export async function readPairs(path: string): Promise<Pair[]> {
  return (await readParaphrases(path)).flatMap(pairsOf);
}

export function labelledPairsOf(rows: readonly Row[]): (Pair & { label: 0 | 1 })[] {
  return rows.flatMap((row) => pairsOf(row).map((pair) => ({ ...pair, label: isParaphrase(row) ? 1 : 0 })));
}

/** With the corpus's non-paraphrases too, labelled 0. */
export async function readLabelledPairs(path: string): Promise<(Pair & { label: 0 | 1 })[]> {
  const rows = await readCorpus(path);
  paraphrasesIn(rows, path);
  return labelledPairsOf(rows);
}
