import { type Pair, readPairs } from '../../src/formats/pairs.ts';
import { seededRandom, shuffled } from '../../src/random.ts';
import { plain } from '../../src/text/words.ts';
import type { Cache } from './cache.ts';

export const fullSizes = {
  sentences: 2000,
  /** Of those, how many are also decoded one at a time. */
  singles: 21,
  warmUpSentences: 32,
  /** The batch sizes that a peer's pilot tries, largest first. */
  greedyBatches: [128, 64, 32, 16],
  beamBatches: [32, 16, 8, 4],
  /** The pairs that training batches and the new network's vocabulary are drawn from. */
  trainingPairs: 20_000,
  validPairs: 384,
  batchSize: 128,
  t5Steps: 16,
  scratchSteps: 80,
  pilotSteps: 2,
  starts: 5,
  fileLines: 128,
};

export const quickSizes: typeof fullSizes = {
  sentences: 6,
  singles: 1,
  warmUpSentences: 1,
  greedyBatches: [4],
  beamBatches: [2],
  trainingPairs: 200,
  validPairs: 16,
  batchSize: 8,
  t5Steps: 2,
  scratchSteps: 2,
  pilotSteps: 1,
  starts: 1,
  fileLines: 2,
};

export interface Context {
  pairs: Pair[];
  sizes: typeof fullSizes;
  cache: Cache;
  /** In place of the default, on both sides. */
  dropout?: number;
  /** For the memory task, in place of the embedded model. */
  model?: string;
}

/** The last pairs teach the paraphraser that is decoded with. Tasks draw from the first. */
export const fineTuningPairs = 4000;

/** Shuffled, the same way each time. */
export async function benchmarkPairs(file: string): Promise<Pair[]> {
  return shuffled(await readPairs(file), seededRandom('speed'));
}

/** Pairs with distinct sources. */
export function distinctPairs(pairs: readonly Pair[], count: number): Pair[] {
  const targets = new Map(pairs.map(({ source, target }) => [plain(source), target]));
  if (targets.size < count) throw new Error(`The corpus has ${targets.size} sources, and ${count} are needed.`);
  return [...targets].slice(0, count).map(([source, target]) => ({ source, target }));
}

export function sentencesOf(pairs: readonly Pair[], count: number): string[] {
  return distinctPairs(pairs, count).map(({ source }) => source);
}
