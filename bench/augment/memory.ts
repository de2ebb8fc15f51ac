// The peak memory of all but the model, which a stand-in replaces, on a table of a million rows.

import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Engine } from '../../src/augment/chunks.ts';
import { augmentOnDisk } from '../../src/augment/on-disk.ts';
import { MAX_NEIGHBOURS } from '../../src/augment/survey.ts';
import { readJsonLines } from '../json-lines.ts';
import type { Context } from './context.ts';

const standIn: Engine = {
  modelId: async () => 'stand-in',
  async *run(tasks) {
    for await (const { id, chunk } of tasks) {
      const answers = chunk.requests.map(({ text, n }) => ({
        texts: Array.from({ length: n }, (_, index) => `Take ${index}: ${text}`),
      }));
      yield { id, answers };
    }
  },
};

export async function memoryRows({ data, scratch, quick }: Context): Promise<object[]> {
  const examples = readJsonLines<{ text: string; intent: string }>(join(data, 'intents/banking77/train.jsonl.gz'));
  function* lines(): Generator<string> {
    yield 'id,text,intent\n';
    for (let row = 0; row < (quick ? 1000 : 1_000_000); row++) {
      const { text, intent } = examples[row % examples.length];
      // Enough rows have intents to fill the search for the closest one. More would only take longer.
      yield `${row},"${text.replaceAll('"', '""')} ${row}",${row < MAX_NEIGHBOURS ? intent : ''}\n`;
    }
  }
  const input = join(scratch, 'memory.csv');
  await writeFile(input, lines());
  const { examples: rows, added } = await augmentOnDisk(standIn, input, { out: join(scratch, 'memory-out.csv') });
  return [{ rows, added, peakMb: Math.round(process.resourceUsage().maxRSS / 1024) }];
}
