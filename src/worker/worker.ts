// The Node thread that holds a model, since the runtime blocks whichever thread runs it.

import { parentPort, workerData } from 'node:worker_threads';
import { loadParaphraser } from '../paraphrase/load.ts';
import { answerCalls } from './calls.ts';
import type { ExitFlags } from './node-thread.ts';

const { exiting, busy }: ExitFlags = workerData;

const listener = answerCalls({
  open: loadParaphraser,
  send: (reply) => parentPort?.postMessage(reply),
  guard(call, aborted) {
    Atomics.store(busy, 0, 1);
    const throwIfAborted = (): void => {
      if (Atomics.load(exiting, 0)) throw new Error('The process is exiting.');
      aborted.throwIfAborted();
    };
    return call({ throwIfAborted }).finally(() => {
      Atomics.store(busy, 0, 0);
      Atomics.notify(busy, 0);
    });
  },
});
parentPort?.on('message', listener);
