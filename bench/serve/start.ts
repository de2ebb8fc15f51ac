import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

/** Runs `work` against the built command's server, on a free port of loopback. Run it from the repository's root. */
export async function withServer<T>(flags: string[], work: (url: string) => Promise<T>): Promise<T> {
  const child = spawn(process.execPath, ['dist/cli/main.js', 'serve', '--port', '0', ...flags], {
    stdio: ['ignore', 'pipe', 'inherit'],
    env: { ...process.env, OTHERWORDS_TOKEN: '' },
  });
  const closed = once(child, 'close');
  try {
    for await (const line of createInterface(child.stdout)) return await work(line.replace('Listening on ', ''));
    throw new Error('The server did not start.');
  } finally {
    child.kill();
    await closed;
  }
}
