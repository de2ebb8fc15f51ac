// The critic's pairs: people's judgements, everyday paraphrases, and hard negatives made from those.

import { join } from 'node:path';
import { readCorpus } from '../../src/formats/corpus.ts';
import { isParaphrase, type Pair, pairsOf } from '../../src/formats/rows.ts';
import { seededRandom, shuffled } from '../../src/random.ts';
import { tidy } from '../../src/text/style.ts';
import { plain, wordsOf } from '../../src/text/words.ts';
import { unmeasured } from '../benchmark-sentences.ts';
import { hardNegatives } from './negatives.ts';
import { wrongWords } from './substitutes.ts';

export interface Labelled extends Pair {
  label: number;
  /** Whether its corpus calls texts paraphrases that are only close. */
  isLoose?: boolean;
}

/** `judged` corpora were labelled by people, and a further tenth of each is held out for calibration. */
const corpora: Record<string, { pairs: number; judged?: boolean; exact?: boolean }> = {
  'papers/quora/train': { pairs: 3000, judged: true },
  'papers/quora/train-negatives': { pairs: 3000, judged: true },
  'judged/paws-train': { pairs: 1500, judged: true, exact: true },
  'judged/parabank-judged': { pairs: 1000, judged: true },
  'extra/tatoeba': { pairs: 3000 },
  'extra/sgd-user': { pairs: 400 },
  'extra/wmt-human': { pairs: 400 },
  'extra/llm': { pairs: 1000 },
};
const [editedPairs, wrongWordPairs] = [2000, 4000];
const mostWords = 30;

/** Some corpora put spaces around punctuation. */
export const untokenised = (text: string): string =>
  plain(text)
    .replace(/ (?=[.,;:?!)%]|'s\b|n't\b)|(?<=\() /g, '')
    .replace(/`` | ''/g, '"');

export async function readLabelled(data: string, name: string): Promise<Labelled[]> {
  return (await readCorpus(join(data, `${name}.jsonl.gz`))).flatMap((row) =>
    pairsOf(row).map(({ source, target }) => ({
      source: tidy(untokenised(source)),
      target: tidy(untokenised(target)),
      label: Number(isParaphrase(row)),
    })),
  );
}

export async function criticMix(data: string): Promise<{ train: Labelled[]; held: Labelled[] }> {
  const isUnmeasured = unmeasured(data);
  const isShort = ({ source, target }: Pair): boolean => wordsOf(`${source} ${target}`).length <= 2 * mostWords;
  const [train, held, editable]: Labelled[][] = [[], [], []];
  for (const [name, { pairs, judged, exact }] of Object.entries(corpora)) {
    const sample = shuffled(await readLabelled(data, name), seededRandom(name)).slice(0, 6 * pairs);
    const usable = sample.filter((pair) => isShort(pair) && isUnmeasured(pair));
    train.push(...usable.slice(0, pairs).map((pair) => ({ ...pair, isLoose: !exact && pair.label === 1 })));
    if (judged) held.push(...usable.slice(pairs, 1.1 * pairs));
    else editable.push(...usable);
  }
  const random = seededRandom('negatives');
  const negatives = [
    ...hardNegatives(editable, editedPairs, random),
    ...(await wrongWords(editable, wrongWordPairs, random)),
  ];
  return { train: [...train, ...negatives.map((pair) => ({ ...pair, label: 0 }))], held };
}
