import { readParaphrases } from './corpus.ts';
import { type Pair, pairsOf } from './rows.ts';

export type { Pair };

/** The paraphrase pairs of a corpus in any supported format. */
export async function readPairs(path: string): Promise<Pair[]> {
  return (await readParaphrases(path)).flatMap(pairsOf);
}
