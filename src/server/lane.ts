// One model and the jobs that wait for it. Jobs take turns, and those of one kind share a batch.

import { InputError } from '../errors.ts';
import type { Model } from '../library.ts';
import { unlessAborted } from '../paraphrase/stream.ts';
import type { Keeper } from './keeper.ts';

/** About twenty sentences' cost: enough to keep the cores busy, and little enough to wait behind. */
export const batchCost = 15_000;

export interface Work<Item, Answer> {
  /** Jobs of one kind must have the same `run`. */
  kind: string;
  items: readonly Item[];
  costOf(item: Item): number;
  run(model: Model, items: Item[], signal: AbortSignal): Promise<Answer[]>;
}

interface Job extends Work<unknown, unknown> {
  answers: unknown[];
  /** It was in a batch that failed. It gets one more try, alone, so that only the culprit is refused. */
  isSuspect: boolean;
  resolve(answers: unknown[]): void;
  reject(error: unknown): void;
}

/** Each job's items in a batch. */
type Batch = Map<Job, unknown[]>;

/** The first job and its kind deal in one item each, round after round, until the batch is full. */
function nextBatch([first, ...others]: Set<Job>): Batch {
  const mates = others.filter(({ kind, isSuspect }) => kind === first.kind && !isSuspect && !first.isSuspect);
  const batch: Batch = new Map();
  let room = batchCost;
  for (let round = 0, dealing = [first, ...mates]; dealing.length > 0; round++) {
    dealing = dealing.filter(({ answers, items }) => answers.length + round < items.length);
    for (const job of dealing) {
      const item = job.items[job.answers.length + round];
      room -= job.costOf(item);
      if (room < 0 && batch.size > 0) return batch;
      batch.getOrInsert(job, []).push(item);
    }
  }
  return batch;
}

export class Lane {
  /** Unfinished jobs, in the order of their turns. */
  private readonly jobs = new Set<Job>();
  private running?: { batch: Batch; controller: AbortController };

  constructor(
    readonly keeper: Keeper,
    private readonly onBatch: (size: number) => void,
  ) {}

  async submit<Item, Answer>(work: Work<Item, Answer>, signal?: AbortSignal): Promise<Answer[]> {
    signal?.throwIfAborted();
    const { promise: answered, resolve, reject } = Promise.withResolvers<unknown[]>();
    const job: Job = { ...work, answers: [], isSuspect: false, resolve, reject };
    this.jobs.add(job);
    if (!this.running) this.drain();
    return (await unlessAborted(answered, signal).finally(() => this.withdraw(job))) as Answer[];
  }

  private withdraw(job: Job): void {
    this.jobs.delete(job);
    if (![...(this.running?.batch.keys() ?? [])].some((mate) => this.jobs.has(mate))) this.running?.controller.abort();
  }

  private async drain(): Promise<void> {
    while (this.jobs.size > 0) {
      const [batch, controller] = [nextBatch(this.jobs), new AbortController()];
      this.running = { batch, controller };
      try {
        this.deliver(batch, await this.run(batch, controller.signal));
      } catch (error) {
        if (!controller.signal.aborted) this.recover(batch, error);
      }
    }
    this.running = undefined;
  }

  private async run(batch: Batch, signal: AbortSignal): Promise<unknown[]> {
    const [first] = batch.keys();
    const items = [...batch.values()].flat();
    const model = await this.keeper.model();
    this.onBatch(items.length);
    return first.run(model, items, signal);
  }

  private deliver(batch: Batch, answers: unknown[]): void {
    for (const [job, items] of batch) {
      job.answers.push(...answers.splice(0, items.length));
      if (!this.jobs.delete(job)) continue;
      if (job.answers.length < job.items.length) this.jobs.add(job);
      else job.resolve(job.answers);
    }
  }

  private recover(batch: Batch, error: unknown): void {
    if (!(error instanceof InputError)) this.keeper.discard(error);
    for (const job of batch.keys()) {
      if (job.isSuspect && this.jobs.delete(job)) job.reject(error);
      job.isSuspect = true;
    }
  }
}
