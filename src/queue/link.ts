// A process's connection to Redis. Each model has a queue of its own, so a worker never gets another model's chunks.
// So that a mismatch is not silent, coordinators and workers also announce their models on a channel.

import { Redis } from 'ioredis';
import { InputError, messageOf } from '../errors.ts';

export const ANNOUNCE_MS = 1000;
const RECONNECT_MS = 500;

export type Role = 'coordinator' | 'worker';

export interface Link {
  /** For BullMQ. Its commands wait for as long as Redis is away. */
  connection: Redis;
  queueName: string;
  close(): void;
}

export interface Party {
  role: Role;
  modelId: string;
  /** Is called about once a second for each process in the other role. */
  onPeer(modelId: string): void;
  onNotice?(notice: string): void;
}

/** The host and port, which can be shown: the URL may hold a password. */
export function addressOf(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (parsed?.host && /^rediss?:$/.test(parsed.protocol) && /^\/?\d*$/.test(parsed.pathname)) return parsed.host;
  throw new InputError('The Redis URL must look like redis://host:6379 or rediss://user:password@host:6379/0.');
}

/** Fails if Redis cannot be used now. Later losses are waited out. */
async function connect(url: string): Promise<Redis> {
  let isEstablished = false;
  let cause: unknown;
  const connection = new Redis(url, {
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: () => (isEstablished ? RECONNECT_MS : null),
  }).on('error', (error) => {
    cause ??= error;
  });
  await connection.connect().catch((error) => {
    cause ??= error;
  });
  if (cause) {
    connection.disconnect();
    const reason = messageOf(cause) || (cause as NodeJS.ErrnoException).code;
    throw new InputError(`Cannot use Redis at ${addressOf(url)}: ${reason}`);
  }
  isEstablished = true;
  return connection;
}

export async function openLink(url: string, { role, modelId, onPeer, onNotice }: Party): Promise<Link> {
  const address = addressOf(url);
  const connection = await connect(url);
  let isLost = false;
  connection.on('reconnecting', () => {
    if (!isLost) onNotice?.(`Lost Redis at ${address}. Waiting for it to come back.`);
    isLost = true;
  });
  connection.on('ready', () => {
    if (isLost) onNotice?.('Redis is back.');
    isLost = false;
  });

  // Channels, unlike keys, are shared by all of a server's databases.
  const channelOf = (speaker: Role): string => `otherwords:${connection.options.db}:${speaker}`;
  const ignore = (): void => {};
  const listener = connection.duplicate().on('error', ignore);
  listener.on('message', (_, peer) => /^\w+$/.test(peer) && onPeer(peer));
  listener.subscribe(channelOf(role === 'worker' ? 'coordinator' : 'worker')).catch(ignore);
  const announce = (): unknown => isLost || connection.publish(channelOf(role), modelId).catch(ignore);
  const timer = setInterval(announce, ANNOUNCE_MS);
  announce();
  return {
    connection,
    queueName: `otherwords-${modelId}`,
    close() {
      clearInterval(timer);
      listener.disconnect();
      connection.disconnect();
    },
  };
}
