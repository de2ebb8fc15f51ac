import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { type DecodingJob, serve, timeDecoding } from './job.ts';

// It is installed only with the peers, so its types are not to hand.
const { AutoModelForSeq2SeqLM, AutoTokenizer, Tensor } = createRequire(
  resolve('.peers/speed/transformers-js/package.json'),
)('@huggingface/transformers');

/** Pads rows, of which the first is the longest, with zeros. */
function padded(rows: number[][]): unknown {
  const width = rows[0].length;
  const values = rows.flatMap((row) => [...row, ...Array<number>(width - row.length).fill(0)]);
  return new Tensor('int64', BigInt64Array.from(values, BigInt), [rows.length, width]);
}

await serve<DecodingJob>(async (job, { batchSize = 1 }) => {
  const tokenizer = await AutoTokenizer.from_pretrained(resolve(job.model), { local_files_only: true });
  const model = await AutoModelForSeq2SeqLM.from_pretrained(resolve(job.model), {
    local_files_only: true,
    dtype: 'q8',
    session_options: { intraOpNumThreads: job.threads },
  });
  // Left alone, it writes on past a row's end token until all rows end on the same step. This spares it that work.
  const end = BigInt(model.config.eos_token_id);
  const hasEnded = (rows: bigint[][]): boolean[] => rows.map((ids) => ids.includes(end));
  const upToEnd = (ids: bigint[]): bigint[] => (ids.includes(end) ? ids.slice(0, ids.indexOf(end) + 1) : ids);

  const timing = await timeDecoding(job, async (texts) => {
    const sources: number[][] = texts.map((text) => tokenizer.encode(text));
    const waiting = [...sources.keys()].sort((a, b) => sources[b].length - sources[a].length);
    const outputs: string[] = [];
    while (waiting.length > 0) {
      const indices = waiting.splice(0, batchSize);
      const batch = indices.map((index) => sources[index]);
      const generated = await model.generate({
        input_ids: padded(batch),
        attention_mask: padded(batch.map((ids) => ids.map(() => 1))),
        max_new_tokens: job.limits[batch[0].length],
        stopping_criteria: [hasEnded],
      });
      const decoded: string[] = tokenizer.batch_decode(generated.tolist().map(upToEnd), { skip_special_tokens: true });
      for (const [row, index] of indices.entries()) outputs[index] = decoded[row];
    }
    return outputs;
  });
  await model.dispose();
  return timing;
});
