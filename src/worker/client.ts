import { InputError } from '../errors.ts';
import { unlessAborted } from '../paraphrase/stream.ts';
import type { Methods, Reply, Request } from './calls.ts';

/** A Node thread or a Web Worker. */
export interface Thread {
  postMessage(request: Request): void;
  terminate(): unknown;
  /** Told when a call opens, and when the last one ends. */
  onBusy?(): void;
  onIdle?(): void;
}

export type StartThread = (onReply: (reply: Reply) => void, onFailure: (error: Error) => void) => Thread;

/** Calls into a model's thread. */
export class WorkerClient {
  private readonly thread: Thread;
  private readonly open = new Map<number, (reply: Reply) => void>();
  private nextId = 0;
  private ended?: Error;
  private closing?: Promise<void>;

  constructor(start: StartThread) {
    this.thread = start(
      (reply) => this.open.get(reply.id)?.(reply),
      (error) => {
        this.ended = error;
        for (const [id, settle] of this.open) settle({ id, error });
      },
    );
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
    this.thread.onBusy?.();
    const replied = new Promise<Reply>((resolve) => this.open.set(id, resolve)).finally(() => {
      this.open.delete(id);
      if (this.open.size === 0) this.thread.onIdle?.();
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
      this.closing = disposed.finally(() => this.thread.terminate());
    }
    return this.closing;
  }

  private send(request: Request): void {
    try {
      this.thread.postMessage(request);
    } catch {
      throw new InputError('Texts and options must be plain values, such as strings, numbers and arrays.');
    }
  }
}
