// otherwords/browser. A page runs only this and the client; the model and the pipeline are in a Web Worker.

import type { LoadOptions as NodeLoadOptions } from '../paraphrase/types.ts';
import type { Reply } from '../worker/calls.ts';
import type { StartThread, Thread } from '../worker/client.ts';
import { modelOn } from '../worker/model.ts';
import type { Model } from '../worker/types.ts';
import { embeddedUrls } from './embedded.ts';
import type { Setup } from './worker.ts';

export { InputError } from '../errors.ts';
export type * from '../paraphrase/types.ts';
export type { Abortable, Model } from '../worker/types.ts';

// The DOM's own types would hide Node's from the rest of the project.
declare const Worker: new (
  url: URL,
  options: { type: 'module' },
) => Thread & { onmessage(event: { data: Reply }): void; onerror(event: { message?: string }): void };
declare const self: { document?: { baseURI: string }; location: { href: string } };

export interface LoadOptions extends Pick<NodeLoadOptions, 'precision'> {
  /** The URL of a model folder, which may be relative to the page. Default: the embedded model. */
  model?: string | URL;
  /** Default: 1 or, on a cross-origin isolated page, half the cores and at most 4. */
  threads?: number;
}

const startWebWorker: StartThread = (onReply, onFailure) => {
  const worker = new Worker(new URL('./worker.bundle.js', import.meta.url), { type: 'module' });
  worker.onmessage = ({ data }) => onReply(data);
  worker.onerror = ({ message }) =>
    onFailure(new Error(message ?? "The model's worker did not start. Is onnxruntime-web installed?"));
  return worker;
};

export async function load(given: LoadOptions = {}): Promise<Model> {
  if (typeof Worker === 'undefined')
    throw new Error('otherwords/browser needs Web Workers. On a server, import from otherwords.');
  const options = (given?.model instanceof URL ? { ...given, model: given.model.href } : given) as NodeLoadOptions;
  const setup: Setup = { options, base: self.document?.baseURI ?? self.location.href, embedded: embeddedUrls() };
  return modelOn(startWebWorker, setup);
}
