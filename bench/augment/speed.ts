// Times `augment` beside the library's own batches, and two one-thread workers beside one.

import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { loadavg } from 'node:os';
import { join } from 'node:path';
import { CHUNK_SIZE } from '../../src/augment/chunks.ts';
import { writeJsonLines } from '../../src/formats/write.ts';
import { augment, load } from '../built.ts';
import { rounded } from '../figures.ts';
import { readJsonLines } from '../json-lines.ts';
import type { Context } from './context.ts';

const CHUNKS = 8;

async function seconds(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** Resolves once the program says that it is ready, and adds it to those that must be stopped. */
function start(running: ChildProcess[], program: string, args: string[]): Promise<void> {
  const child = spawn(program, args);
  running.push(child);
  return new Promise((resolve, reject) => {
    child.on('error', reject).on('exit', () => reject(new Error(`${program} ${args.join(' ')} ended early.`)));
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => /Ready/.test(text) && resolve());
  });
}

async function freePort(): Promise<string> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return String(port);
}

export async function speedRows({ data, scratch, model, quick }: Context): Promise<object[]> {
  const all = readJsonLines<{ text: string }>(join(data, 'intents/hwu64/valid.jsonl.gz'));
  const examples = all.slice(0, quick ? 2 : CHUNKS * CHUNK_SIZE);
  const [input, out] = [join(scratch, 'speed.jsonl'), join(scratch, 'speed-out.jsonl')];
  await writeJsonLines(input, examples);
  const loadAtStart = loadavg()[0];
  const row = (task: string, time: number, peer: string, peerTime: number): object => {
    const [ours, theirs] = [time, peerTime].map((time) => rounded(examples.length / time, 3));
    const ratio = rounded(peerTime / time, 3);
    return { task, peer, ours, theirs, unit: 'examples/s', ratio, examples: examples.length, loadAtStart };
  };

  // Both times include loading the model.
  const library = await seconds(async () => {
    const loaded = await load({ model });
    for await (const _ of loaded.paraphraseMany(examples.map(({ text }) => text)));
    await loaded.dispose();
  });
  const local = await seconds(() => augment(input, { out, model }));

  const running: ChildProcess[] = [];
  try {
    const port = await freePort();
    const redis = `redis://127.0.0.1:${port}`;
    await start(running, 'redis-server', ['--port', port, '--bind', '127.0.0.1', '--save', '', '--dir', scratch]);
    const withAnotherWorker = async (): Promise<number> => {
      const worker = ['worker', '--redis', redis, '--threads', '1', ...(model ? ['--model', model] : [])];
      await start(running, process.execPath, ['dist/cli/main.js', ...worker]);
      return seconds(() => augment(input, { out, model, redis, force: true }));
    };
    const [one, two] = [await withAnotherWorker(), await withAnotherWorker()];
    return [row('augment', local, 'paraphraseMany', library), row('two workers', two, 'one worker', one)];
  } finally {
    for (const child of running) child.kill('SIGKILL');
  }
}
