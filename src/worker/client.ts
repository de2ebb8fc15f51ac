import { Worker } from 'node:worker_threads';
// Turns the runtime's telemetry off, which only this thread can do.
import '../engine/runtime.ts';
import { InputError } from '../errors.ts';
import { unlessAborted } from '../paraphrase/stream.ts';
import type { Methods, Reply, Request } from './worker.ts';

/** Calls into a model's thread. The thread keeps the process alive only while a call is open. */
export class WorkerClient {
  // The host's own flags, such as --input-type, could stop the thread from starting.
  private readonly worker = new Worker(new URL('./worker.js', import.meta.url), { execArgv: [] });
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
    this.send({ id, method, args });
    this.worker.ref();
    const replied = new Promise<Reply>((resolve) => this.open.set(id, resolve)).finally(() => {
      this.open.delete(id);
      if (this.open.size === 0) this.worker.unref();
    });
    const { value, error, isInputError } = await unlessAborted(replied, signal).catch((reason) => {
      this.send({ id });
      throw reason;
    });
    if (error) throw isInputError ? new InputError(error.message) : error;
    return value as Awaited<ReturnType<Methods[Name]>>;
  }

  /** Open calls are aborted between steps, because stopping the thread inside the runtime would crash the process. */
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
    this.worker.postMessage(request);
  }
}
