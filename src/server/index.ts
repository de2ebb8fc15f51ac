import { lookup } from 'node:dns/promises';
import { InputError } from '../errors.ts';
import { accessFor } from './access.ts';
import { createApp } from './app.ts';
import { type Listener, listen } from './listen.ts';
import { logFault } from './log.ts';
import { Metrics } from './metrics.ts';
import { type Loader, Scheduler } from './scheduler.ts';

export interface ServerOptions {
  host: string;
  port: number;
  token?: string;
}

/** Resolves once the model is loaded and the port is open. */
export async function startServer(load: Loader, { host, port, token }: ServerOptions): Promise<Listener> {
  if (port > 65_535) throw new InputError('The port must be 65535 or less.');
  const address = host && (await lookup(host).catch(() => undefined))?.address;
  if (!address) throw new InputError(`"${host}" is not an address or a known host name.`);
  const access = accessFor(host, address, token);

  const metrics = new Metrics();
  const scheduler = new Scheduler(await load({}), load, {
    onBatch: (size) => metrics.batches.observe(size),
    onCrash(error) {
      metrics.crashes.inc();
      logFault('Replacing a worker that failed', error);
    },
  });
  try {
    const { url, close } = await listen(await createApp(scheduler, metrics, access), address, port);
    return { url, close: () => close().then(() => scheduler.dispose()) };
  } catch (error) {
    await scheduler.dispose();
    throw error;
  }
}
