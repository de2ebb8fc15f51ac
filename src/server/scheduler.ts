// Shares the model between requests. A call cannot be paused, so a text too long for a batch goes to a second model.

import type { Model } from '../library.ts';
import { inputsOf, paraphraseOptions } from '../paraphrase/options.ts';
import { mapInBatches } from '../paraphrase/stream.ts';
import type { LoadOptions } from '../paraphrase/types.ts';
import { Keeper } from './keeper.ts';
import { batchCost, Lane, type Work } from './lane.ts';

export type Loader = (overrides: LoadOptions) => Promise<Model>;

export interface Observer {
  onBatch(size: number): void;
  onCrash(error: unknown): void;
}

export class Scheduler implements Pick<Model, 'paraphraseMany' | 'score'> {
  /** Requests that are waiting for a model or using one. */
  depth = 0;
  private readonly quick: Lane;
  private readonly slow: Lane;

  constructor(loaded: Model, load: Loader, { onBatch, onCrash }: Observer) {
    this.quick = new Lane(new Keeper(() => load({}), onCrash, loaded), onBatch);
    // One thread, to leave the other cores to the quick lane.
    this.slow = new Lane(new Keeper(() => load({ threads: 1 }), onCrash), onBatch);
  }

  /** Asking also tries to load the model again, since a balancer sends no requests to a server that is down. */
  isDown(): boolean {
    this.quick.keeper.model().catch(() => {});
    return this.quick.keeper.isDown;
  }

  paraphraseMany: Model['paraphraseMany'] = (inputs, { signal, ...given } = {}) => {
    // With `keep` moved into the inputs, requests that differ only in that can share a batch.
    const { keep, ...options } = paraphraseOptions(given);
    return mapInBatches(
      inputs,
      (some) =>
        this.submit(
          {
            kind: JSON.stringify(options),
            items: inputsOf(some).map((input) => ({ ...input, keep: [...keep, ...input.keep] })),
            // Time grows with the length and with the candidates drawn, and each has a floor.
            costOf: ({ text }) => (text.length + 20) * (options.n + 5),
            run: (model, items, signal) => Array.fromAsync(model.paraphraseMany(items, { ...options, signal })),
          },
          signal,
        ),
      signal,
    );
  };

  score: Model['score'] = async (source, candidate, { signal, ...options } = {}) => {
    const [score] = await this.submit(
      {
        kind: 'score',
        items: [{ source, candidate, options }],
        costOf: (pair) => pair.source.length + pair.candidate.length + 200,
        run: (model, pairs, signal) =>
          Promise.all(pairs.map((pair) => model.score(pair.source, pair.candidate, { ...pair.options, signal }))),
      },
      signal,
    );
    return score;
  };

  async dispose(): Promise<void> {
    await Promise.all([this.quick.keeper.dispose(), this.slow.keeper.dispose()]);
  }

  private async submit<Item, Answer>(work: Work<Item, Answer>, signal?: AbortSignal): Promise<Answer[]> {
    const lanes = work.items.map((item) => (work.costOf(item) > batchCost ? this.slow : this.quick));
    const parts = [...new Set(lanes)].map(async (lane) => {
      const items = work.items.filter((_, row) => lanes[row] === lane);
      return [lane, await lane.submit({ ...work, items }, signal)] as const;
    });
    this.depth++;
    const answers = new Map(await Promise.all(parts).finally(() => this.depth--));
    return lanes.map((lane) => answers.get(lane)?.shift() as Answer);
  }
}
