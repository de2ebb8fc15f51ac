// Batches that hold the model's own writing. It writes for many steps at once, which is several times faster.

import { greedy } from '../decoding/greedy.ts';
import { withHistory } from '../decoding/sets.ts';
import type { TokenPair } from '../methods/objective.ts';
import type { StoredModel } from '../model/stored-model.ts';
import { BatchStream } from './batches.ts';
import type { Carried } from './run-folder.ts';
import type { StageOptions } from './stages.ts';
import { written } from './writing.ts';

type AtStep<Item> = (step: number, carried: Carried) => Promise<Item>;

/** `prepare` gives a JSON value for each of the steps ahead. They wait in `carried`, so a checkpoint keeps them. */
export function preparedAhead<Item>(
  steps: number,
  prepare: (ahead: number[]) => Promise<Item[]>,
  stepsAtOnce = 32,
): AtStep<Item> {
  return async (step, carried) => {
    if (!carried.waiting?.length) {
      const ahead = Array.from({ length: Math.min(stepsAtOnce, steps + 1 - step) }, (_, later) => step + later);
      carried.waiting = await prepare(ahead);
    }
    return carried.waiting.shift() as Item;
  };
}

/** The first stage's pairs. With `history`, every other source is followed by the model's own output for it. */
export function pairBatches(
  pairs: readonly TokenPair[],
  learner: { model(): Promise<StoredModel> },
  options: StageOptions,
): { steps: number; stepsPerEpoch: number; at: AtStep<readonly TokenPair[]> } {
  const batches = new BatchStream(pairs, options.batchSize, options.seed);
  const steps = options.steps ?? options.epochs * batches.perEpoch;
  const followed = preparedAhead<TokenPair[]>(steps, async (ahead) => {
    const prepared = ahead.map((step) => batches.at(step).map((pair) => ({ ...pair })));
    const chosen = prepared.flatMap((batch) => batch.filter((_, row) => row % 2 === 1));
    const sources = chosen.map(({ source }) => source);
    for (const [row, output] of (await written(await learner.model(), sources, greedy, options)).entries())
      chosen[row].source = withHistory(sources[row], output);
    return prepared;
  });
  const readsHistory = options.history && options.method !== 'diversify';
  return { steps, stepsPerEpoch: batches.perEpoch, at: readsHistory ? followed : async (step) => batches.at(step) };
}
