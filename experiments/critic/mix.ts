// The critic's pairs: judged ones, exact paraphrases, and hard negatives made from those. Only Quora forbids commercial use.

import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readJsonLines } from '../../bench/json-lines.ts';
import { readCorpus } from '../../src/formats/corpus.ts';
import { labelledPairsOf, type Pair } from '../../src/formats/pairs.ts';
import { seededRandom, shuffled } from '../../src/random.ts';
import { wordsOf } from '../../src/text/words.ts';
import { unmeasured } from '../benchmark-sentences.ts';
import { disguised } from '../default-model/disguises.ts';
import { writtenSets } from '../default-model/written.ts';
import { restored } from '../parts.ts';
import { hardNegatives } from './negatives.ts';
import { wrongWords } from './substitutes.ts';

export interface Labelled extends Pair {
  /** Whether they mean the same. A garbled target may have none. */
  label?: number;
  /** Whether the target is natural English, and whether the source is. */
  natural?: number;
  naturalSource?: number;
  /** Whether they are only close enough to have the same answers. */
  isLoose?: boolean;
}

const counts = { quora: 3000, paws: 1500, exact: 2000, edited: 1000, wrongWords: 1200 };
const [mostWords, heldShare] = [30, 0.05];
/** Of the first pass's pairs, seen again in the second so that they are not forgotten. */
const repeatedShare = 0.2;

export async function readLabelled(data: string, name: string): Promise<(Pair & { label: number })[]> {
  return labelledPairsOf(await readCorpus(join(data, `${name}.jsonl.gz`))).map(restored);
}

/** A large language model wrote or labelled these for this project. */
function own(name: string): Labelled[] {
  return readJsonLines<Labelled>(fileURLToPath(new URL(`labelled/${name}.jsonl`, import.meta.url))).map(restored);
}

/** The pairs of two passes. `held` is for calibration, and shares no source with their judged pairs. */
export async function criticMix(
  data: string,
  withQuora: boolean,
): Promise<Record<'first' | 'second' | 'held', Labelled[]>> {
  const [isUnmeasured, random] = [unmeasured(data), seededRandom('critic')];
  const isUsable = (pair: Pair): boolean =>
    wordsOf(`${pair.source} ${pair.target}`).length <= 2 * mostWords && isUnmeasured(pair);
  const drawn = async (name: string, count: number): Promise<Labelled[]> =>
    shuffled(await readLabelled(data, name), random)
      .slice(0, 2 * count)
      .filter(isUsable)
      .slice(0, count);
  const quora = withQuora
    ? [
        ...(await drawn('papers/quora/train', counts.quora)).map((pair) => ({ ...pair, isLoose: true })),
        ...(await drawn('papers/quora/train-negatives', counts.quora)),
      ]
    : [];
  const judged = [
    ...quora,
    ...(await drawn('judged/paws-train', counts.paws)),
    ...[...own('candidates').map((pair) => ({ ...pair, naturalSource: 1 })), ...own('near-misses')].filter(isUsable),
  ];
  const isHeld = ({ source }: Pair): boolean => seededRandom('held', source)() < heldShare;

  const sets = shuffled(await writtenSets(), random).map((set) => shuffled(set, random));
  const exact = sets.map(([source, target]) => disguised(restored({ source, target }), random)).filter(isUsable);
  const negatives = [
    ...hardNegatives(exact, counts.edited, random),
    ...(await wrongWords(exact, counts.wrongWords, random)),
  ];
  const first = [
    ...judged.filter((pair) => !isHeld(pair)),
    ...exact.slice(0, counts.exact).map((pair) => ({ ...pair, label: 1, natural: 1, naturalSource: 1 })),
    ...negatives.map((pair) => ({ ...pair, label: 0 })),
  ];
  // Candidates that a critic of the first pass was inclined to accept. Their sources may be careless.
  const hard = own('hard-candidates').filter(isUsable);
  return {
    first,
    second: [...hard.filter((pair) => !isHeld(pair)), ...first.filter(() => random() < repeatedShare)],
    held: [...judged, ...hard].filter((pair) => isHeld(pair) && pair.label !== undefined),
  };
}
