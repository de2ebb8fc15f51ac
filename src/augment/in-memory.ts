import { InputError } from '../errors.ts';
import { GZIP_NAME } from '../formats/lines.ts';
import type { Abortable } from '../library.ts';
import { type Answer, answer, type Paraphrasing } from './chunks.ts';
import { Job } from './job.ts';
import type { AugmentOptions, Reporting, Summary } from './types.ts';

/** Augments a file held in memory. Its `name` says which format it has. */
export async function augmentFile(
  model: Paraphrasing,
  name: string,
  content: Uint8Array,
  { signal, onProgress, ...options }: AugmentOptions & Abortable & Pick<Reporting, 'onProgress'> = {},
): Promise<{ content: Uint8Array; summary: Summary }> {
  // A small upload could unpack to any size.
  if (GZIP_NAME.test(name)) throw new InputError(`${name} is gzipped. Unpack it first.`);
  const job = await Job.open([{ name, content }], options, signal);
  const answers: Answer[][] = [];
  let done = 0;
  for await (const chunk of job.chunks()) {
    answers.push(await answer(model, chunk, signal));
    done += chunk.requests.length;
    onProgress?.({ done, total: job.total });
  }
  let output = '';
  for await (const { text } of job.output(() => answers)) output += text;
  return { content: new TextEncoder().encode(output), summary: job.summary };
}
