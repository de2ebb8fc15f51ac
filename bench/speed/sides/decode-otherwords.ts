import type { Precision } from '../../../src/networks/weights.ts';
import { built, type DecodingJob, serve, timeDecoding } from './job.ts';

const { load } = await built<typeof import('../../../src/index.ts')>('index.js');

await serve<DecodingJob>(async (job, { precision }) => {
  const { threads, beams } = job;
  const model = await load({ model: job.model, threads, precision: precision as Precision });
  const timing = await timeDecoding(job, async (texts) =>
    (await model.generate(texts, beams > 1 ? { strategy: 'beam', beams } : {})).flat(),
  );
  await model.dispose();
  return timing;
});
