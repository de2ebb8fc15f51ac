// The embedded model's training text: natural-looking English in which the wording changes and the facts stay.

import { join } from 'node:path';
import { type Pair, readPairs } from '../../src/formats/pairs.ts';
import { brokenRule } from '../../src/paraphrase/check.ts';
import { seededRandom, shuffled } from '../../src/random.ts';
import { realDifference, stemsOf, wordDistance, wordsOf } from '../../src/text/words.ts';
import { unmeasured } from '../benchmark-sentences.ts';
import { restored } from '../parts.ts';
import { disguised } from './disguises.ts';
import { closePairs, writtenSets } from './written.ts';

/** The most pairs that each corpus gives for every 100 written ones. */
const commercial: Record<string, number> = {
  'extra/sgd-user': 5,
  'extra/sgd-system': 4,
  'extra/sgd-x': 1,
  'extra/advising': 1,
};
const restricted: Record<string, number> = {
  'papers/quora/train': 20,
  'extra/tatoeba': 20,
  'extra/wmt-machine': 10,
  'extra/wmt-human': 6,
  'extra/parabank2': 2,
};
export const mixes = { commercial, full: { ...commercial, ...restricted } };

/** Their pairs are too loose to learn from, but their sentences range widely. */
const rawCorpora = ['extra/mqr', 'papers/wikipedia/train', 'extra/sgd-user'];
const mostRawTexts = 10_000;

const numbersOf = (text: string): string => (text.match(/\d+/g) ?? []).sort().join();

/** Capitalised words that do not start a sentence. */
const namesOf = (text: string): readonly string[] =>
  wordsOf((text.match(/(?<=[\p{Ll},] )\p{Lu}\p{L}+/gu) ?? []).join(' '));

function isReworded({ source, target }: Pair): boolean {
  return wordDistance(stemsOf(source), stemsOf(target)) >= realDifference && numbersOf(source) === numbersOf(target);
}

function seemsFaithful({ source, target }: Pair): boolean {
  const [a, b] = [wordsOf(source), wordsOf(target)];
  const [shorter, longer] = [a.length, b.length].sort((x, y) => x - y);
  return (
    shorter >= 2 &&
    longer <= 28 &&
    longer <= 1.5 * shorter + 2 &&
    source.endsWith('?') === target.endsWith('?') &&
    namesOf(source).every((name) => b.includes(name)) &&
    namesOf(target).every((name) => a.includes(name))
  );
}

const corpusOf = async (data: string, name: string): Promise<Pair[]> =>
  (await readPairs(join(data, `${name}.jsonl.gz`))).map(restored);

/** Another `seed` gives another draw of up to `size` pairs. */
export async function trainingMix(data: string, mix: keyof typeof mixes, size: number, seed: string): Promise<Pair[]> {
  const [isUnmeasured, random] = [unmeasured(data), seededRandom(seed)];
  const whole = Object.values(mixes[mix]).reduce((a, b) => a + b, 100);
  const written = (await writtenSets()).flatMap(closePairs).map(restored);
  const total = Math.min(size, (written.length * whole) / 100);
  const drawn = (name: string, pairs: Pair[], share: number): Pair[] => {
    const usable = pairs.filter((pair) => isReworded(pair) && isUnmeasured(pair));
    const taken = shuffled(usable, random).slice(0, (total * share) / whole);
    console.error(`${name}: ${taken.length} pairs of ${usable.length} that pass`);
    return taken;
  };
  const parts = [drawn('written', written, 100)];
  for (const [name, share] of Object.entries(mixes[mix]))
    parts.push(drawn(name, (await corpusOf(data, name)).filter(seemsFaithful), share));
  return parts.flat().map((pair) => disguised(pair, random));
}

/** Each pair both ways round, but for a direction that the pipeline would reject, such as from question to command. */
export function allowedDirections(pairs: readonly Pair[]): Pair[] {
  return pairs
    .flatMap(({ source, target }) => [
      { source, target },
      { source: target, target: source },
    ])
    .filter(({ source, target }) => !brokenRule(source, target));
}

export async function rawTexts(data: string): Promise<string[]> {
  const isUnmeasured = unmeasured(data);
  const parts = rawCorpora.map(async (name) => {
    const texts = new Set((await corpusOf(data, name)).filter(isUnmeasured).map(({ target }) => target));
    const short = [...texts].filter((text) => /^[A-Z][\w ,.'?-]{15,140}$/.test(text));
    return shuffled(short, seededRandom(name)).slice(0, mostRawTexts);
  });
  return (await Promise.all(parts)).flat();
}
