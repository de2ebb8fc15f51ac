import { Command } from 'commander';
import type { LoadOptions } from '../paraphrase/types.ts';

async function run({ redis, ...loading }: LoadOptions & { redis: string }): Promise<void> {
  const [{ load }, { modelIdOf }, { addressOf }, { startWorker }] = await Promise.all([
    import('../library.ts'),
    import('../augment/model-id.ts'),
    import('../queue/link.ts'),
    import('../queue/worker.ts'),
  ]);
  addressOf(redis);
  const modelId = await modelIdOf(loading);
  const worker = await startWorker(redis, await load(loading), modelId, (notice) => console.error(notice));
  const signalled = new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));
  try {
    await Promise.race([signalled, worker.health]);
    console.error('Stopping after the chunk under way.');
  } finally {
    await worker.stop();
  }
}

export function workerCommand(): Command {
  return new Command('worker')
    .description('do the work of `augment --redis` jobs until stopped')
    .requiredOption('--redis <url>', 'the Redis that jobs are sent to, such as redis://host:6379')
    .option('--model <model>', 'a model folder or a Hugging Face id (default: the embedded model)')
    .action(run);
}
