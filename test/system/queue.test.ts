import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { Redis } from 'ioredis';
import { afterEach, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { modelIdOf } from '../../src/augment/model-id.ts';
import { PROGRESS_SUFFIX } from '../../src/augment/on-disk.ts';
import { embeddedModel } from '../../src/model/folder.ts';
import { startWorker as joinAsWorker } from '../../src/queue/worker.ts';
import { scratchFiles } from '../scratch-files.ts';
import { cli, startCli } from '../support.ts';

const at = scratchFiles();
const CHUNKS = 4;
const PASSWORD = 'open-sesame';
const things = ['card', 'order', 'ticket', 'booking', 'password', 'address', 'plan', 'invoice'];
const verbs = ['change', 'cancel', 'find', 'renew'];
// Rows with no words fill the chunks and cost the model nothing.
const rows = Array.from({ length: 64 * CHUNKS }, (_, row) =>
  row % 8 ? `${row},${row}` : `${row},How can I ${verbs[row >> 6]} my ${things[(row >> 3) % 8]}?`,
);
const input = at('input.csv', `id,text\n${rows.join('\n')}\n`);
const augment = (out) => ['augment', input, '--out', out, '-n', '2', '--seed', '3', '--threads', '1'];
const until = (condition) => vi.waitUntil(condition, { timeout: 180_000, interval: 10 });
const hasSaved = (out) =>
  existsSync(out + PROGRESS_SUFFIX) && readdirSync(out + PROGRESS_SUFFIX).some((name) => name.endsWith('.json'));

let [expected, port, url, redis] = [];
const children = [];

async function kill(child) {
  if (child.kill('SIGKILL')) await once(child, 'exit');
}

/** It saves nothing, so a restart loses every job. */
async function startRedis() {
  const settings = ['--port', port, '--bind', '127.0.0.1', '--save', '', '--dir', at('.'), '--requirepass', PASSWORD];
  redis = spawn('redis-server', settings);
  children.push(redis);
  let log = '';
  redis.stdout.on('data', (text) => (log += text));
  await until(() => log.includes('Ready to accept'));
}

function start(args) {
  const started = startCli([...args, '--redis', url]);
  children.push(started.child);
  return { ...started, says: (words) => until(() => started.output.stderr.includes(words)) };
}

const startWorker = (...args) => start(['worker', '--threads', '1', ...args]);

async function inRedis(ask) {
  const client = new Redis(url);
  return ask(client).finally(() => client.disconnect());
}

async function expectLocalResult(coordinator, out) {
  const { code, stderr } = await coordinator.done;
  expect(code, stderr).toBe(0);
  expect(readFileSync(out, 'utf8')).toBe(expected);
  expect(stderr).not.toContain(PASSWORD);
}

beforeAll(async () => {
  await cli(augment(at('local.csv')));
  expected = readFileSync(at('local.csv'), 'utf8');
  expect(expected.split(',otherwords').length).toBeGreaterThan(4 * CHUNKS);
});

beforeEach(async () => {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  port = String(probe.address().port);
  await once(probe.close(), 'close');
  url = `redis://:${PASSWORD}@127.0.0.1:${port}`;
  await startRedis();
});

afterEach(() => Promise.all(children.splice(0).map(kill)));

test('a job waits for a worker, is refused by one with another model, and is shared by two with its own', async () => {
  const out = at('shared.csv');
  const coordinator = start(augment(out));
  await coordinator.says('Waiting for a worker');

  cpSync(embeddedModel, at('other'), { recursive: true });
  const config = JSON.parse(readFileSync(at('other/config.json'), 'utf8'));
  writeFileSync(at('other/config.json'), JSON.stringify({ ...config, startToken: config.startToken + 1 }));
  const stranger = startWorker('--model', at('other'));
  await Promise.all([stranger.says('Refusing a job'), coordinator.says('refuse the job')]);
  expect(hasSaved(out)).toBe(false);

  const workers = [startWorker(), startWorker()];
  await expectLocalResult(coordinator, out);
  for (const { child } of [stranger, ...workers]) child.kill('SIGTERM');
  const ends = await Promise.all([stranger, ...workers].map(({ done }) => done));
  expect(ends.map(({ code }) => code)).toEqual([0, 0, 0]);
  const [refused, one, other] = ends.map(({ stderr }) => stderr.split('Paraphrased').length - 1);
  expect([refused, one + other]).toEqual([0, CHUNKS]);
  expect(JSON.stringify(await inRedis((client) => client.keys('*')))).not.toMatch(/[\da-f]{64}/);
  const events = await inRedis(async (client) => client.xrange((await client.keys('*:events'))[0], '-', '+'));
  expect(JSON.stringify(events)).not.toContain('texts');
});

test('a worker whose model fails leaves the job to the others', async () => {
  const out = at('broken.csv');
  const broken = {
    paraphraseMany() {
      throw new Error('The thread died.');
    },
  };
  const notices = [];
  const worker = await joinAsWorker(url, broken, await modelIdOf({}), (notice) => notices.push(notice));
  const coordinator = start(augment(out));
  await expect(worker.health).rejects.toThrow('The thread died.');
  startWorker();
  await expectLocalResult(coordinator, out);
  await worker.stop();
  expect(notices.filter((notice) => notice.includes('failed'))).toHaveLength(1);
});

test("a killed worker's chunk goes to another", async () => {
  const out = at('worker.csv');
  const [coordinator, doomed] = [start(augment(out)), startWorker()];
  await until(() => hasSaved(out));
  await kill(doomed.child);
  expect(await inRedis((client) => client.keys('*:active'))).toHaveLength(1);
  startWorker();
  await expectLocalResult(coordinator, out);
});

test('the coordinator and the worker outlive a restart of Redis that loses every job', async () => {
  const out = at('redis.csv');
  const [coordinator, worker] = [start(augment(out)), startWorker()];
  await until(() => hasSaved(out));
  await kill(redis);
  await Promise.all([coordinator.says('Lost Redis'), worker.says('Lost Redis')]);
  expect(existsSync(out)).toBe(false);
  await startRedis();
  await expectLocalResult(coordinator, out);
});

test('a killed coordinator resumes, and no chunk is done twice', async () => {
  const out = at('coordinator.csv');
  const [doomed, worker] = [start(augment(out)), startWorker()];
  await until(() => hasSaved(out));
  await kill(doomed.child);
  expect(existsSync(out)).toBe(false);
  const coordinator = start(augment(out));
  await expectLocalResult(coordinator, out);
  expect(coordinator.output.stderr).toContain('Resuming after');
  worker.child.kill('SIGTERM');
  expect((await worker.done).stderr.split('Paraphrased').length - 1).toBe(CHUNKS);
});

test('a wrong password or a Redis that is down is refused at the start, in one line', async () => {
  const refusal = async (url) => {
    const { code, stderr } = await cli([...augment(at('none.csv')), '--redis', url]);
    expect([code, stderr.trimEnd().split('\n').length]).toEqual([2, 1]);
    expect(stderr).not.toContain(PASSWORD);
    return stderr;
  };
  expect(await refusal(url.replace(PASSWORD, `${PASSWORD}2`))).toMatch(/Cannot use Redis.*WRONGPASS/);
  await kill(redis);
  expect(await refusal(url)).toMatch(/Cannot use Redis.*ECONNREFUSED/);
});
