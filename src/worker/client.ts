import { Worker } from 'node:worker_threads';
// Turns the runtime's telemetry off, which only this thread can do.
import '../engine/runtime.ts';
import { InputError } from '../errors.ts';
import { unlessAborted } from '../paraphrase/stream.ts';
import type { ExitFlags, Methods, Reply, Request } from './worker.ts';

const sharedFlag = (): Int32Array => new Int32Array(new SharedArrayBuffer(4));
const working = new Set<ExitFlags>();

// Stopping a thread inside the runtime crashes the process, so process.exit() waits for the step under way.
process.on('exit', () => {
  for (const { exiting } of working) Atomics.store(exiting, 0, 1);
  for (const { busy } of working) Atomics.wait(busy, 0, 1, 10_000);
});

/** Calls into a model's thread. The thread keeps the process alive only while a call is open. */
export class WorkerClient {
  private readonly flags: ExitFlags = { exiting: sharedFlag(), busy: sharedFlag() };
  // The host's own flags, such as --input-type, could stop the thread from starting.
  private readonly worker = new Worker(new URL('./worker.js', import.meta.url), {
    execArgv: [],
    workerData: this.flags,
  });
  private readonly open = new Map<number, (reply: Reply) => void>();
  private nextId = 0;
  private ended?: Error;
  private closing?: Promise<void>;

  constructor() {
    this.worker.on('message', (reply: Reply) => this.open.get(reply.id)?.(reply));
    this.worker.on('error', (error) => {
      this.ended = error;
      for (const [id, settle] of this.open) settle({ id, error });
    });
  }

  async call<Name extends keyof Methods>(
    method: Name,
    args: Parameters<Methods[Name]>,
    signal?: AbortSignal,
  ): Promise<Awaited<ReturnType<Methods[Name]>>> {
    if (this.ended) throw this.ended;
    signal?.throwIfAborted();
    const id = this.nextId++;
    working.add(this.flags);
    this.send({ id, method, args });
    this.worker.ref();
    const replied = new Promise<Reply>((resolve) => this.open.set(id, resolve)).finally(() => {
      this.open.delete(id);
      if (this.open.size > 0) return;
      this.worker.unref();
      working.delete(this.flags);
    });
    const { value, error, isInputError } = await unlessAborted(replied, signal).catch((reason) => {
      this.send({ id });
      throw reason;
    });
    if (error) throw isInputError ? new InputError(error.message) : error;
    return value as Awaited<ReturnType<Methods[Name]>>;
  }

  /** Open calls are aborted between steps before the thread is stopped. */
  close(): Promise<void> {
    if (!this.closing) {
      for (const id of this.open.keys()) this.send({ id });
      const disposed = this.ended ? Promise.resolve() : this.call('dispose', []);
      this.ended = new Error('The model was disposed.');
      this.closing = disposed.finally(() => this.worker.terminate());
    }
    return this.closing;
  }

  private send(request: Request): void {
    try {
      this.worker.postMessage(request);
    } catch {
      throw new InputError('Texts and options must be plain values, such as strings, numbers and arrays.');
    }
  }
}
