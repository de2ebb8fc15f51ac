// A job's answers so far, as a file for each chunk. A file is named for the chunk's content and model, so a later run
// takes up exactly the answers that still apply.

import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readJson, writeAtomically } from '../files.ts';
import type { Answer, Engine, Task } from './chunks.ts';
import type { Answers, Job } from './job.ts';
import type { Reporting } from './types.ts';

/** Has `engine` answer the chunks that `folder` lacks. */
export async function completeWork(
  job: Job,
  engine: Engine,
  folder: string,
  { onProgress, onNotice }: Reporting,
): Promise<Answers> {
  const modelId = await engine.modelId();
  const pathOf = (id: string): string => join(folder, `${id}.json`);
  const ids: string[] = [];
  /** How many examples wait for each chunk's answers. */
  const waiting = new Map<string, number>();
  let [done, hasStarted] = [0, false];

  async function* unanswered(): AsyncGenerator<Task> {
    for await (const chunk of job.chunks()) {
      const id = createHash('sha256')
        .update(JSON.stringify([modelId, chunk]))
        .digest('hex');
      ids.push(id);
      if (!waiting.has(id) && existsSync(pathOf(id))) {
        done += chunk.requests.length;
        continue;
      }
      if (!hasStarted) {
        hasStarted = true;
        if (done > 0) onNotice?.(`Resuming after ${done.toLocaleString('en')} examples.`);
        onProgress?.({ done, total: job.total });
      }
      const earlier = waiting.get(id) ?? 0;
      waiting.set(id, earlier + chunk.requests.length);
      if (earlier === 0) yield { id, chunk };
    }
  }

  for await (const { id, answers } of engine.run(unanswered(), modelId)) {
    await writeAtomically(pathOf(id), JSON.stringify(answers));
    done += waiting.get(id) ?? 0;
    waiting.delete(id);
    onProgress?.({ done, total: job.total });
  }
  return async function* () {
    for (const id of ids) yield (await readJson(pathOf(id))) as Answer[];
  };
}
