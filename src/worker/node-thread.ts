import { Worker } from 'node:worker_threads';
// Turns the runtime's telemetry off, which only this thread can do.
import '../engine/host.ts';
import type { StartThread } from './client.ts';

/** Shared memory, because an exiting process runs no more of its event loop. */
export type ExitFlags = Record<'exiting' | 'busy', Int32Array>;

const sharedFlag = (): Int32Array => new Int32Array(new SharedArrayBuffer(4));
const working = new Set<ExitFlags>();

// Stopping a thread inside the runtime crashes the process, so process.exit() waits for the step under way.
process.on('exit', () => {
  for (const { exiting } of working) Atomics.store(exiting, 0, 1);
  for (const { busy } of working) Atomics.wait(busy, 0, 1, 10_000);
});

/** The thread keeps the process alive only while a call is open. */
export const startNodeThread: StartThread = (onReply, onFailure) => {
  const flags: ExitFlags = { exiting: sharedFlag(), busy: sharedFlag() };
  // The host's own flags, such as --input-type, could stop the thread from starting.
  const worker = new Worker(new URL('./worker.js', import.meta.url), { execArgv: [], workerData: flags });
  worker.on('message', onReply).on('error', onFailure);
  return {
    postMessage: (request) => worker.postMessage(request),
    terminate: () => worker.terminate(),
    onBusy() {
      working.add(flags);
      worker.ref();
    },
    onIdle() {
      worker.unref();
      working.delete(flags);
    },
  };
};
