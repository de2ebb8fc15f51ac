import { InputError } from '../errors.ts';

export type Stream<T> = Iterable<T> | AsyncIterable<T>;

const largestBatch = 64;
/** How long a batch waits for more input. It lets a file fill the batch, and a person at a prompt does not notice. */
const patienceMs = 10;

/** Runs `work` on batches of `inputs` and yields its results in order, without waiting for slow input to fill a batch. */
export async function* mapInBatches<T, R>(
  inputs: Stream<T>,
  work: (batch: T[]) => Promise<R[]>,
  signal?: AbortSignal,
): AsyncGenerator<R> {
  if (typeof inputs !== 'object' || !inputs || !(Symbol.iterator in inputs || Symbol.asyncIterator in inputs)) {
    throw new InputError('The texts must be an array or another iterable of strings.');
  }
  const iterator = (async function* () {
    yield* inputs;
  })();
  // A failed read becomes a value, so that the inputs before it are still answered.
  const read = (): Promise<IteratorResult<T> | { error: unknown }> => iterator.next().catch((error) => ({ error }));
  let next = read();
  try {
    for (;;) {
      let item: Awaited<typeof next> | undefined = await unlessAborted(next, signal);
      if ('error' in item) throw item.error;
      if (item.done) return;
      const batch: T[] = [];
      let timer: ReturnType<typeof setTimeout> | undefined;
      const deadline = new Promise<undefined>((resolve) => {
        timer = setTimeout(() => resolve(undefined), patienceMs);
      });
      while (item && 'value' in item && !item.done && batch.length < largestBatch) {
        batch.push(item.value);
        next = read();
        item = await Promise.race([next, deadline]);
      }
      // Until it fires, it holds on to every item of the batch.
      clearTimeout(timer);
      yield* await work(batch);
    }
  } finally {
    // Not awaited: it queues behind a read that may never finish.
    iterator.return().catch(() => {});
  }
}

/** Rejects as soon as `signal` aborts. */
export function unlessAborted<T>(promise: Promise<T>, signal?: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort, { once: true });
    promise.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort));
  });
}
