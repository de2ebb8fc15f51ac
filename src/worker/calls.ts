// The model's side of its thread, in Node or a browser. It answers calls in order.

import type { Stoppable } from '../decoding/decoder.ts';
import { InputError } from '../errors.ts';
import type { Paraphraser } from '../paraphrase/paraphraser.ts';

export interface Methods extends Pick<Paraphraser, 'paraphrase' | 'score' | 'generate' | 'dispose'> {
  load(options: unknown): Promise<void>;
}
/** Without a method, it aborts the call of that id. */
export type Request = { id: number; method?: keyof Methods; args?: unknown[] };
export type Reply = { id: number; value?: unknown; error?: Error; isInputError?: boolean };

export interface Side<Options> {
  open(options: Options): Promise<Paraphraser>;
  send(reply: Reply): void;
  /** Wraps each call, and may stop it for reasons of its own. */
  guard?(call: (signal: Stoppable) => Promise<unknown>, signal: Stoppable): Promise<unknown>;
}

/** Gives the listener for requests. */
export function answerCalls<Options>(side: Side<Options>): (request: Request) => void {
  const { open, send, guard = (call, signal) => call(signal) } = side;
  const running = new Map<number, AbortController>();
  let queue = Promise.resolve();
  let paraphraser: Paraphraser | undefined;

  async function call(method: keyof Methods, args: unknown[], signal: Stoppable): Promise<unknown> {
    signal.throwIfAborted();
    if (method !== 'load') return paraphraser && Reflect.apply(paraphraser[method], paraphraser, [...args, signal]);
    paraphraser = await open(args[0] as Options);
  }

  return ({ id, method, args = [] }) => {
    if (!method) return running.get(id)?.abort(new Error('The model was disposed.'));
    const controller = new AbortController();
    running.set(id, controller);
    queue = queue.then(() =>
      guard((signal) => call(method, args, signal), controller.signal)
        .then((value) => send({ id, value }))
        .catch((error) => send({ id, error, isInputError: error instanceof InputError }))
        .finally(() => running.delete(id)),
    );
  };
}
