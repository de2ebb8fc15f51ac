import type * as z from 'zod/mini';
import type { Paraphrasing } from '../augment/chunks.ts';
import { augmentFile } from '../augment/index.ts';
import { refusalFor } from './refusals.ts';
import type { upload, uploadLine } from './schemas.ts';

export type UploadLine = z.infer<typeof uploadLine>;

/**
 * A file can take longer than a browser or a proxy will wait in silence, so the answer is lines of progress and then the
 * file. It begins with the first progress, so that an unreadable file still gets a 400.
 */
export function augmentation(
  model: Paraphrasing,
  { name, content, ...options }: z.infer<typeof upload>,
  signal: AbortSignal,
): Promise<Response> {
  const { readable, writable } = new TransformStream();
  const writer = writable.getWriter();
  let hasBegun = false;
  return new Promise((resolve, reject) => {
    function send(line: UploadLine): void {
      if (!hasBegun) resolve(new Response(readable, { headers: { 'Content-Type': 'application/x-ndjson' } }));
      hasBegun = true;
      // Writing fails only when the client has gone, and then the signal stops the work.
      writer.write(Buffer.from(`${JSON.stringify(line)}\n`)).catch(() => {});
    }
    augmentFile(model, name, Buffer.from(content, 'base64'), { ...options, signal, onProgress: send })
      .then((file) => send({ ...file, content: Buffer.from(file.content).toString('base64') }))
      .catch((error) => (hasBegun ? send(refusalFor(error, signal)[0]) : reject(error)))
      .then(() => writer.close().catch(() => {}));
  });
}
