import { longerSide, type TokenPair } from '../methods/objective.ts';
import { seededRandom, shuffled } from '../random.ts';

/** Texts longer than this get smaller batches, so that memory does not grow with their length. */
const fullBatchLength = 32;

/** Batches of pairs of like length. Their number depends on the pairs alone, not on their order. */
export function batchesByLength<Pair extends TokenPair>(pairs: readonly Pair[], batchSize: number): Pair[][] {
  const batches: Pair[][] = [];
  for (const pair of pairs.toSorted((a, b) => longerSide(a) - longerSide(b))) {
    const batch = batches.at(-1);
    const room = (batchSize * fullBatchLength) / Math.max(longerSide(pair), fullBatchLength);
    if (batch && batch.length + 1 <= room) batch.push(pair);
    else batches.push([pair]);
  }
  return batches;
}

export function epochBatches<Pair extends TokenPair>(
  pairs: readonly Pair[],
  batchSize: number,
  seed: number,
  epoch: number,
): Pair[][] {
  const random = seededRandom(seed, 'batches', epoch);
  return shuffled(batchesByLength(shuffled(pairs, random), batchSize), random);
}

/** Epoch after epoch of batches. */
export class BatchStream<Pair extends TokenPair> {
  readonly perEpoch: number;
  private current?: { epoch: number; batches: Pair[][] };

  constructor(
    private readonly pairs: readonly Pair[],
    private readonly batchSize: number,
    private readonly seed: number,
  ) {
    this.perEpoch = batchesByLength(pairs, batchSize).length;
  }

  /** Steps count from 1. */
  at(step: number): Pair[] {
    const epoch = Math.floor((step - 1) / this.perEpoch);
    if (this.current?.epoch !== epoch)
      this.current = { epoch, batches: epochBatches(this.pairs, this.batchSize, this.seed, epoch) };
    return this.current.batches[(step - 1) % this.perEpoch];
  }
}
