// Sets of mutual paraphrases that a large language model wrote for this project: one file for each kind of text.

import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { readCorpus } from '../../src/formats/corpus.ts';
import type { Pair } from '../../src/formats/pairs.ts';
import { sharedWords } from '../../src/text/guide.ts';

const folder = fileURLToPath(new URL('written/', import.meta.url));

export async function writtenSets(): Promise<string[][]> {
  const rows = (await Promise.all(readdirSync(folder).map((file) => readCorpus(folder + file)))).flat();
  return rows.map((row) => (row as { sentences: string[] }).sentences);
}

/** Of a set's ten pairs. A small model that must leap between unlike wordings learns to make things up. */
const pairsPerSet = 7;

/** The pairs of a set that have most words in common. */
export function closePairs(sentences: readonly string[]): Pair[] {
  return sentences
    .flatMap((source, index) => sentences.slice(index + 1).map((target) => ({ source, target })))
    .map((pair) => ({ pair, shared: sharedWords(pair.source, pair.target) }))
    .sort((a, b) => b.shared - a.shared)
    .slice(0, pairsPerSet)
    .map(({ pair }) => pair);
}
