import { Worker } from 'bullmq';
import { type Answer, answer, type Chunk, type Paraphrasing } from '../augment/chunks.ts';
import { addressOf, openLink } from './link.ts';

/** A dead worker's chunk goes to another when its lock runs out. The model has its own thread, so a live one renews. */
const LOCK_MS = 10_000;
/** Lets machines come and go, but ends a chunk that kills every worker that takes it. */
const MAX_DEATHS = 10;

const wordless: Chunk = { options: {}, requests: [{ text: '', keep: [], n: 1 }] };

export interface RunningWorker {
  /** Rejects if the model fails. The worker then takes no more chunks, since it would fail those that others could do. */
  health: Promise<never>;
  stop(): Promise<void>;
}

/** Answers the chunks of every job that wants this model. `stop` finishes the one under way. */
export async function startWorker(
  url: string,
  model: Paraphrasing,
  modelId: string,
  onNotice: (notice: string) => void,
): Promise<RunningWorker> {
  const known = new Set([modelId]);
  const onPeer = (wanted: string): void => {
    if (!known.has(wanted))
      onNotice(`Refusing a job for a different model or version: it wants ${wanted}, and this worker has ${modelId}.`);
    known.add(wanted);
  };
  const { connection, queueName, close } = await openLink(url, { role: 'worker', modelId, onPeer, onNotice });
  const { promise: health, reject: onBroken } = Promise.withResolvers<never>();
  const work = ({ data }: { data: Chunk }): Promise<Answer[]> =>
    answer(model, data).catch(async (error) => {
      // A model that can still do the least of chunks is not what failed.
      await answer(model, wordless).catch(() => worker.pause(true).then(() => onBroken(error)));
      throw error;
    });
  const worker: Worker<Chunk, Answer[]> = new Worker(queueName, work, {
    connection,
    lockDuration: LOCK_MS,
    stalledInterval: LOCK_MS / 2,
    maxStalledCount: MAX_DEATHS,
    runRetryDelay: 1000,
  });
  worker.on('completed', ({ data }) => onNotice(`Paraphrased ${data.requests.length} examples.`));
  worker.on('failed', (_, error) => onNotice(`A chunk failed: ${error.message}`));
  // The link reports a lost connection, once.
  worker.on('error', (error) => connection.status === 'ready' && onNotice(`Redis: ${error.message}`));
  onNotice(`Ready for jobs at ${addressOf(url)}, with model ${modelId}.`);
  return { health, stop: () => worker.close(connection.status !== 'ready').finally(close) };
}
