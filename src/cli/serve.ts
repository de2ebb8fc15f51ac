import { Command } from 'commander';
import type { LoadOptions } from '../paraphrase/types.ts';
import { wholeNumber } from './options.ts';

/** Resolves at the first signal. A second one then has its usual effect, and stops the process at once. */
function stopSignal(): Promise<void> {
  return new Promise((resolve) => {
    const stop = (): void => {
      process.off('SIGTERM', stop).off('SIGINT', stop);
      resolve();
    };
    process.on('SIGTERM', stop).on('SIGINT', stop);
  });
}

async function run({ host, port, ...loading }: LoadOptions & { host: string; port: number }): Promise<void> {
  const [{ load }, { startServer }] = await Promise.all([import('../library.ts'), import('../server/index.ts')]);
  const token = process.env.OTHERWORDS_TOKEN;
  const server = await startServer((overrides) => load({ ...loading, ...overrides }), { host, port, token });
  const stopped = stopSignal();
  console.log(`Listening on ${server.url}`);
  await stopped;
  console.error('Stopping once the open requests are answered. Press Ctrl+C to stop now.');
  await server.close();
}

export function serveCommand(): Command {
  return new Command('serve')
    .description('serve an HTTP API, and a page to try it on')
    .option('--port <number>', '0 takes any free port', wholeNumber(0), 8080)
    .option('--host <address>', 'any but loopback needs a secret in OTHERWORDS_TOKEN', '127.0.0.1')
    .option('--model <model>', 'a model folder or a Hugging Face id (default: the embedded model)')
    .action(run);
}
