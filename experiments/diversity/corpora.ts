import type { Example, Pair } from '../../src/evaluation/index.ts';
import { readCorpus } from '../../src/formats/corpus.ts';
import { labelledPairsOf } from '../../src/formats/pairs.ts';
import { seededRandom, shuffled } from '../../src/random.ts';
import type { LabelledPair } from '../../src/training/corpus.ts';
import { fileOf, neededFile, readPart } from '../parts.ts';
import { corpora, union } from './settings.ts';

/** More than a run has time to read. */
const mostPairs = 120_000;
const validRows = 500;

const membersOf = (corpus: string): string[] => (corpus === union ? corpora : [corpus]);
const sample = <Row>(rows: readonly Row[], count: number): Row[] =>
  shuffled(rows, seededRandom('diversity')).slice(0, count);

/** With the corpus's own non-paraphrases, which only `ours-all` reads. */
export async function trainingData(data: string, corpus: string): Promise<{ pairs: LabelledPair[]; valid: Pair[] }> {
  const files = membersOf(corpus).flatMap((member) => [
    neededFile(data, member, 'train'),
    fileOf(data, member, 'train-negatives') ?? [],
  ]);
  const all = labelledPairsOf((await Promise.all(files.flat().map(readCorpus))).flat());
  const [positives, negatives] = [1, 0].map((label) => all.filter((pair) => pair.label === label));
  const pairs = sample(positives, mostPairs);
  const valid = (await Promise.all(membersOf(corpus).map((member) => readPart(data, member, 'valid')))).flat();
  return {
    pairs: [...pairs, ...sample(negatives, pairs.length)],
    valid: sample(valid, validRows).map(({ source, references: [target] }) => ({ source, target })),
  };
}

/** Quora's leak-free part stands for its test set. The union's is pooled from all, equally. */
export async function examplesOf(data: string, corpus: string, part: string, count: number): Promise<Example[]> {
  const members = membersOf(corpus);
  const parts = members.map(async (member) => {
    const rows = await readPart(data, member, fileOf(data, member, `${part}-unseen`) ? `${part}-unseen` : part);
    return sample(rows, count / members.length);
  });
  return sample((await Promise.all(parts)).flat(), count);
}
