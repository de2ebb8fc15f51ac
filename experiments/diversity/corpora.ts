import type { Example, Pair } from '../../src/evaluation/index.ts';
import { readCorpus } from '../../src/formats/corpus.ts';
import { labelledPairsOf } from '../../src/formats/pairs.ts';
import { isParaphrase } from '../../src/formats/rows.ts';
import { maxTokens } from '../../src/networks/transformer-config.ts';
import { seededRandom, shuffled } from '../../src/random.ts';
import type { LabelledPair } from '../../src/training/corpus.ts';
import { fileOf, neededFile, readPart } from '../parts.ts';
import { corpora, union } from './settings.ts';

/** More than a run has time to read. */
const mostPairs = 120_000;
const validRows = 500;

/** Even if it is spelt letter by letter. */
const alwaysFits = ({ source }: Example): boolean => source.replaceAll(' ', '').length < maxTokens;
const membersOf = (corpus: string): string[] => (corpus === union ? corpora : [corpus]);
const sample = <Row>(rows: readonly Row[], count: number): Row[] =>
  shuffled(rows, seededRandom('diversity')).slice(0, count);

async function pairsOf(data: string, member: string): Promise<LabelledPair[]> {
  const files = [neededFile(data, member, 'train'), fileOf(data, member, 'train-negatives') ?? []].flat();
  return labelledPairsOf((await Promise.all(files.map(readCorpus))).flat());
}

/** Only `ours-all` reads the non-paraphrases. A corpus gives no more than it gives paraphrases; swaps make up the rest. */
export async function trainingData(data: string, corpus: string): Promise<{ pairs: LabelledPair[]; valid: Pair[] }> {
  const members = await Promise.all(membersOf(corpus).map((member) => pairsOf(data, member)));
  const positives = new Set(sample(members.flat().filter(isParaphrase), mostPairs));
  const negatives = members.flatMap((own) => {
    const others = own.filter((pair) => !isParaphrase(pair));
    return sample(others, own.filter((pair) => positives.has(pair)).length);
  });
  const valid = (await Promise.all(membersOf(corpus).map((member) => readPart(data, member, 'valid')))).flat();
  return {
    pairs: [...positives, ...negatives],
    valid: sample(valid, validRows).map(({ source, references: [target] }) => ({ source, target })),
  };
}

/** Quora's leak-free part stands for its test set. The union's is pooled from all, equally. */
export async function examplesOf(data: string, corpus: string, part: string, count: number): Promise<Example[]> {
  const members = membersOf(corpus);
  const parts = members.map(async (member) => {
    const rows = await readPart(data, member, fileOf(data, member, `${part}-unseen`) ? `${part}-unseen` : part);
    return sample(rows, rows.length)
      .filter(alwaysFits)
      .slice(0, count / members.length);
  });
  return sample((await Promise.all(parts)).flat(), count);
}
