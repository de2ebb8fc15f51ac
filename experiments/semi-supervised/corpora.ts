import type { Example, Pair } from '../../src/evaluation/index.ts';
import { fileOf, readPart } from '../parts.ts';
import type { Setting } from './settings.ts';

export async function trainingData(
  data: string,
  { corpus, labelled, unlabelled }: Setting,
  validRows: number,
): Promise<{ pairs: Pair[]; valid: Pair[]; raw: string[] }> {
  const [train, valid] = [await readPart(data, corpus, 'train'), await readPart(data, corpus, 'valid')];
  const needed = Math.max(labelled, unlabelled === 'rest' ? 0 : unlabelled);
  if (train.length < needed) throw new Error(`${corpus} has ${train.length} training rows, but ${needed} are needed.`);
  return {
    pairs: train.slice(0, labelled).map(({ source, references: [target] }) => ({ source, target })),
    valid: valid
      .slice(0, validRows)
      .flatMap(({ source, references }) => references.map((target) => ({ source, target }))),
    raw:
      unlabelled === 'rest'
        ? train.slice(labelled).flatMap(({ source, references }) => [source, ...references])
        : train.slice(0, unlabelled).map(({ source }) => source),
  };
}

/** `test`, and `test-unseen` where the corpus has one. */
export async function testSets(data: string, corpus: string): Promise<[string, Example[]][]> {
  const names = fileOf(data, corpus, 'test-unseen') ? ['test', 'test-unseen'] : ['test'];
  return Promise.all(names.map(async (name) => [name, await readPart(data, corpus, name)]));
}
