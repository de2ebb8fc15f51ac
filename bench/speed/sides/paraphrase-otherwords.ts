import { built, type DecodingJob, serve, timeDecoding } from './job.ts';

const { load } = await built<typeof import('../../../src/index.ts')>('index.js');

await serve<DecodingJob>(async (job) => {
  const model = await load({ threads: job.threads });
  const timing = await timeDecoding(job, async (texts) => {
    const outputs: string[] = [];
    for await (const { paraphrases } of model.paraphraseMany(texts))
      outputs.push(paraphrases.map(({ text }) => text).join('\n'));
    return outputs;
  });
  await model.dispose();
  return timing;
});
