// The embedded model's training pairs: natural-looking English in which the wording changes and the facts stay.

import { join } from 'node:path';
import { type Pair, readPairs } from '../../src/formats/pairs.ts';
import { seededRandom, shuffled } from '../../src/random.ts';
import { plain, wordDistance, wordsOf } from '../../src/text/words.ts';
import { unmeasured } from '../benchmark-sentences.ts';

/** The most pairs taken from each corpus. Lower-cased or tokenised corpora are not used. */
const quotas: Record<string, number> = {
  'papers/quora/train': 32_000,
  'extra/tatoeba': 26_000,
  'extra/wmt-machine': 14_000,
  'extra/wmt-human': 7_000,
  'extra/sgd-user': 13_000,
  'extra/sgd-system': 8_000,
  'extra/sgd-x': 2_000,
  'extra/spider': 2_000,
  'extra/parabank2': 4_000,
};

const numbersOf = (text: string): string => (text.match(/\d+/g) ?? []).sort().join();

/** Capitalised words that do not start a sentence. */
const namesOf = (text: string): readonly string[] =>
  wordsOf((text.match(/(?<=[\p{Ll},] )\p{Lu}\p{L}+/gu) ?? []).join(' '));

function isWorthLearning({ source, target }: Pair): boolean {
  const [a, b] = [wordsOf(source), wordsOf(target)];
  const [shorter, longer] = [a.length, b.length].sort((x, y) => x - y);
  return (
    shorter >= 2 &&
    longer <= 28 &&
    longer <= 1.5 * shorter + 2 &&
    wordDistance(a, b) >= 0.25 &&
    numbersOf(source) === numbersOf(target) &&
    source.endsWith('?') === target.endsWith('?') &&
    namesOf(source).every((name) => b.includes(name)) &&
    namesOf(target).every((name) => a.includes(name)) &&
    [source, target].every((text) => /^[\p{Lu}\d"]/u.test(text) && !/ [.,?!]/.test(text))
  );
}

export async function trainingMix(data: string): Promise<Pair[]> {
  const isUnmeasured = unmeasured(data);
  const mix: Pair[][] = [];
  for (const [name, quota] of Object.entries(quotas)) {
    const pairs = (await readPairs(join(data, `${name}.jsonl.gz`)))
      .map(({ source, target }) => ({ source: plain(source), target: plain(target) }))
      .filter((pair) => isWorthLearning(pair) && isUnmeasured(pair));
    mix.push(shuffled(pairs, seededRandom(name)).slice(0, quota));
    console.error(`${name}: ${Math.min(quota, pairs.length)} pairs of ${pairs.length} that pass`);
  }
  return mix.flat();
}
