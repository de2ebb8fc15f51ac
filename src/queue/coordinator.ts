// Hands chunks to workers. Redis is trusted with nothing: answers are saved here, and lost chunks are sent again.

import { setTimeout as sleep } from 'node:timers/promises';
import { Queue } from 'bullmq';
import type { Answer, Chunk, Engine, Task } from '../augment/chunks.ts';
import type { Reporting } from '../augment/types.ts';
import type { Abortable } from '../library.ts';
import { unlessAborted } from '../paraphrase/stream.ts';
import { ANNOUNCE_MS, addressOf, type Link, openLink } from './link.ts';

/** Keeps some hundreds of workers busy, and bounds what Redis holds. */
const MAX_OPEN_TASKS = 512;
const POLL_MS = 50;
const SILENCE_MS = 3 * ANNOUNCE_MS;
/** For answers that no coordinator comes back for. */
const EXPIRY = { age: 24 * 60 * 60 };

/** Says when there is no worker to do the job, once for each cause. */
class Lookout {
  private readonly lastHeard = { ours: performance.now(), others: -Infinity };
  private said?: string;

  constructor(
    private readonly modelId: string,
    private readonly onNotice: Reporting['onNotice'],
  ) {}

  hear(modelId: string): void {
    this.lastHeard[modelId === this.modelId ? 'ours' : 'others'] = performance.now();
  }

  check(): void {
    const isHeard = (time: number): boolean => performance.now() - time < SILENCE_MS;
    const advice = isHeard(this.lastHeard.others)
      ? 'Those connected refuse the job, since they have a different model or version of otherwords.'
      : 'Start one with: otherwords worker --redis URL';
    const notice = isHeard(this.lastHeard.ours)
      ? undefined
      : `Waiting for a worker with model ${this.modelId}. ${advice}`;
    if (notice && notice !== this.said) this.onNotice?.(notice);
    this.said = notice;
  }
}

class Dispatcher {
  readonly open: Task[] = [];
  private readonly queue: Queue<Chunk, Answer[]>;

  constructor(
    private readonly link: Link,
    private readonly lookout: Lookout,
  ) {
    const defaultJobOptions = { attempts: 3, removeOnComplete: EXPIRY, removeOnFail: EXPIRY };
    this.queue = new Queue<Chunk, Answer[]>(link.queueName, { connection: link.connection, defaultJobOptions });
    // The link reports a lost connection, and any other fault rejects the command that met it.
    this.queue.on('error', () => {});
  }

  /** A task that Redis has already, as from a coordinator that was killed, is not added twice. */
  async send({ id, chunk }: Task): Promise<void> {
    await this.queue.add('chunk', chunk, { jobId: id });
  }

  async answersTo(id: string, signal?: AbortSignal): Promise<Answer[]> {
    // The first failure may be an earlier run's.
    let hasFailed = false;
    for (; ; await sleep(POLL_MS, undefined, { signal })) {
      const state = await this.queue.getJobState(id);
      if (state === 'unknown') for (const task of this.open) await this.send(task);
      const job = state === 'completed' || state === 'failed' ? await this.queue.getJob(id) : undefined;
      if (job?.returnvalue) return job.returnvalue;
      if (job && state === 'failed') {
        await this.forget(id);
        if (hasFailed) throw new Error(`The workers could not do a chunk: ${job.failedReason}`);
        hasFailed = true;
        await this.send({ id, chunk: job.data });
      }
      this.lookout.check();
    }
  }

  async forget(id: string): Promise<void> {
    await this.queue.remove(id);
    // BullMQ also logs each answer, in a stream that we do not read.
    await this.link.connection.xtrim(this.queue.toKey('events'), 'MAXLEN', 0);
  }
}

export function runOnWorkers(url: string, { signal, onNotice }: Reporting & Abortable): Engine['run'] {
  addressOf(url);
  return async function* (tasks, modelId) {
    const lookout = new Lookout(modelId, onNotice);
    const link = await openLink(url, { role: 'coordinator', modelId, onNotice, onPeer: (id) => lookout.hear(id) });
    const dispatcher = new Dispatcher(link, lookout);
    const { open } = dispatcher;
    async function* collect(left: number): ReturnType<Engine['run']> {
      for (; open.length > left; open.shift()) {
        const [{ id }] = open;
        yield { id, answers: await unlessAborted(dispatcher.answersTo(id, signal), signal) };
        await unlessAborted(dispatcher.forget(id), signal);
      }
    }
    try {
      for await (const task of tasks) {
        open.push(task);
        await unlessAborted(dispatcher.send(task), signal);
        yield* collect(MAX_OPEN_TASKS - 1);
      }
      yield* collect(0);
    } finally {
      link.close();
    }
  };
}
