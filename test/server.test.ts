// The HTTP side, over loopback, with a fake model.

import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { text as textOf } from 'node:stream/consumers';
import { afterEach, describe, expect, it, vi } from 'vitest';
import * as z from 'zod';
import { accessFor } from '../src/server/access.ts';
import { createApp } from '../src/server/app.ts';
import { Metrics } from '../src/server/metrics.ts';
import { Scheduler } from '../src/server/scheduler.ts';
import { limits } from '../src/server/schemas.ts';
import { fakeModels, fakeResult, fakeServers } from './fake-model.ts';

const serve = fakeServers();
const token = 'a-secret-of-some-length';
afterEach(() => vi.restoreAllMocks());

/** Unlike fetch, it can set Host. An object is sent as JSON. */
async function send(url, body = undefined, options = {}) {
  const outgoing = request(url, { method: body === undefined ? 'GET' : 'POST', agent: false, ...options });
  outgoing.end(body?.constructor === Object ? JSON.stringify(body) : body);
  const [response] = await once(outgoing, 'response');
  outgoing.on('error', () => {});
  const { statusCode: status, headers } = response;
  const text = await textOf(response);
  return { status, headers, body: headers['content-type'] === 'application/json' ? JSON.parse(text) : text };
}

const hasMetric = (url, line) =>
  vi.waitFor(
    async () =>
      expect((await send(`${url}/metrics`)).body.match(/^otherwords_(?!.*_bucket).*/gm)).toContain(
        `otherwords_${line}`,
      ),
    10_000,
  );
const upload = (name, text, options = {}) => ({ name, content: Buffer.from(text).toString('base64'), ...options });

describe('the API', () => {
  it("answers with the library's objects, as its OpenAPI document describes", async () => {
    const { url } = await serve();
    const { paths } = (await send(`${url}/openapi.json`)).body;
    const fits = ({ content }, value) => z.fromJSONSchema(content['application/json'].schema).safeParse(value).success;
    const options = { n: 2, seed: 3, keep: ['é'], syntax: 'same', words: 'different' };
    const many = [fakeResult('rare'), fakeResult(''), fakeResult('b', { keep: ['b'] })];
    for (const [path, body, status, answer] of [
      ['/paraphrase', { text: 'Café ☕', ...options }, 200, fakeResult('Café ☕', options)],
      ['/paraphrase', { texts: ['rare', '', { text: 'b', keep: ['b'] }] }, 200, { results: many }],
      ['/paraphrase', { texts: [] }, 200, { results: [] }],
      [
        '/score',
        { source: 'a', candidate: 'bc', minMeaning: 1 },
        200,
        { meaning: 0.75, novelty: 0.5, accepted: false },
      ],
      ['/score', { source: 'a' }, 400, { error: 'candidate must be of type string.' }],
      ['/paraphrase', { text: 'a', n: 51 }, 400, { error: 'n must be a whole number from 1 to 50.' }],
    ]) {
      const response = await send(url + path, body);
      expect([response.status, response.body]).toEqual([status, answer]);
      expect(fits(paths[path].post.requestBody, body)).toBe(status === 200);
      expect(fits(paths[path].post.responses[status], answer)).toBe(true);
    }
    expect((await send(`${url}/health`)).body).toEqual({ status: 'ok' });
    expect((await send(`${url}/paraphrase`, '\ufeff{"text":"a"}')).body).toEqual(fakeResult('a'));
  });

  it('refuses bad and oversized requests with a reason, without asking the model', async () => {
    const { url, fake } = await serve();
    const long = 'a'.repeat(limits.textLength + 1);
    const huge = { text: 'a'.repeat(limits.bodyBytes) };
    for (const [path, body, status, reason, headers] of [
      ...['', '{"text":', 'null', '[]', '"a"'].map((body) => ['/paraphrase', body, 400, 'a JSON object']),
      ['/paraphrase', Buffer.from('{"text":"café"}', 'latin1'), 400, 'UTF-8'],
      ['/paraphrase', {}, 400, 'either text or texts'],
      ['/paraphrase', { text: 'a', texts: ['a'] }, 400, 'either text or texts'],
      ['/paraphrase', { text: ' ' }, 400, 'text must be more than spaces'],
      ['/paraphrase', { text: 'a', count: 2 }, 400, 'Unknown option: count'],
      ['/paraphrase', { text: long }, 400, 'text must be at most 20000 characters'],
      ['/paraphrase', { texts: ['a', long] }, 400, 'texts.1 must be at most 20000 characters'],
      ['/paraphrase', { texts: [{ text: long }] }, 400, 'at most 20000 characters'],
      ['/paraphrase', { texts: [1] }, 400, 'texts.0 must be a string or { text, keep }'],
      ['/paraphrase', { texts: Array(limits.texts + 1).fill('a') }, 400, 'at most 1000 texts'],
      ['/paraphrase', { text: 'a', keep: Array(limits.keptStrings + 1).fill('a') }, 400, 'at most 200 strings'],
      ['/score', { source: 'a', candidate: long }, 400, 'candidate must be at most'],
      ['/augment', { name: 'a.csv', content: 'text,label' }, 400, 'content must be base64'],
      ['/augment', upload('a.csv', 'text\nHello there.\n', { column: 'other' }), 400, 'other'],
      ['/augment', upload('a.csv.gz', ''), 400, 'gzipped'],
      ['/paraphrase', huge, 413, '2 MiB'],
      ['/paraphrase', huge, 413, '2 MiB', { 'Transfer-Encoding': 'chunked' }],
      ['/paraphrase', undefined, 405, 'POST'],
      ['/package.json', undefined, 404, '/openapi.json'],
    ]) {
      const response = await send(url + path, body, { headers: { Connection: 'keep-alive', ...headers } });
      expect([response.status, response.body]).toEqual([status, { error: expect.stringContaining(reason) }]);
    }
    expect(fake.calls).toEqual([]);
  });

  it('streams the progress of a file, then the file or why it failed', async () => {
    const { url } = await serve();
    const eventsOf = async (text) =>
      (await send(`${url}/augment`, upload('a.csv', text, { n: 1 }))).body.trim().split('\n').map(JSON.parse);
    const rows = Array.from({ length: 100 }, (_, index) => `Where is parcel ${index}?,track\n`).join('');
    const events = await eventsOf(`text,intent\n${rows}`);
    expect(events.at(-2)).toEqual({ done: 100, total: 100 });
    expect(atob(events.at(-1).content)).toContain('Where is parcel 99? take0 any any,track');
    vi.spyOn(console, 'error').mockImplementation(() => {});
    expect((await eventsOf(`text,intent\n${rows}It is poison.,x\n`)).at(-1)).toHaveProperty('error');
  });

  it('sheds what the queue has no room for, stays healthy, and recovers', async () => {
    const { url, fake } = await serve();
    fake.hold();
    const statuses = [];
    const sent = Array.from({ length: limits.openRequests + 30 }, async (_, index) => {
      const { status, headers } = await send(`${url}/paraphrase`, { text: `Text ${index}` });
      statuses.push([status, headers['retry-after']].join());
    });
    await vi.waitFor(() => expect(statuses).toEqual(Array(30).fill('503,2')), 20_000);
    await hasMetric(url, `open_requests ${limits.openRequests}`);
    expect((await send(`${url}/health`)).status).toBe(200);
    fake.release();
    await Promise.all(sent);
    expect(statuses.slice(30)).toEqual(Array(limits.openRequests).fill('200,'));
    expect((await send(`${url}/paraphrase`, { text: 'a' })).status).toBe(200);
  });

  it.each([
    ['/paraphrase', { text: 'a' }, {}],
    ['/paraphrase', { text: 'a' }, { 'Transfer-Encoding': 'chunked' }],
    ['/score', { source: 'a', candidate: 'b' }, {}],
    ['/augment', upload('a.csv', 'text\nHello there.\n'), {}],
  ])('stops work on %s %j %j when the client hangs up', async (path, body, headers) => {
    const { url, fake } = await serve();
    const log = vi.spyOn(console, 'error');
    fake.hold();
    const controller = new AbortController();
    const sent = send(url + path, body, { headers, signal: controller.signal });
    await hasMetric(url, 'open_requests 1');
    controller.abort();
    await expect(sent).rejects.toThrow();
    await hasMetric(url, `request_duration_seconds_count{route="${path}",status="499"} 1`);
    expect(fake.calls.map(({ signal }) => signal.aborted)).toEqual([true]);
    expect(log).not.toHaveBeenCalled();
  });

  it("replaces a crashed model, reports one that will not load, and records no user's text", async () => {
    const { url, fake } = await serve();
    const log = vi.spyOn(console, 'error').mockImplementation(() => {});
    const statusOf = async (path, body = undefined) => (await send(url + path, body)).status;
    expect(await statusOf('/paraphrase', { text: 'private poison' })).toBe(500);
    fake.canLoad = false;
    expect([await statusOf('/paraphrase', { text: 'private' }), await statusOf('/health')]).toEqual([503, 503]);
    fake.canLoad = true;
    await vi.waitFor(async () => expect(await statusOf('/health')).toBe(200));
    expect([await statusOf('/paraphrase', { text: 'private' }), await statusOf('/private')]).toEqual([200, 404]);
    await hasMetric(url, 'worker_crashes_total 2');
    expect(fake.disposed).toBe(2);
    expect(log.mock.calls.join()).toMatch(/Replacing a worker.*fake-model.*The folder is gone/s);
    expect(log.mock.calls.join() + (await send(`${url}/metrics`)).body).not.toContain('private');
  });

  it('closes once what it accepted is answered, without waiting for idle or stalled connections', async () => {
    const { url, fake, close } = await serve();
    const log = vi.spyOn(console, 'error');
    const [idle, stalled] = [0, 1].map(() => connect(Number(new URL(url).port), '127.0.0.1').resume());
    stalled.write('POST /paraphrase HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{');
    fake.hold();
    const sent = ['a', 'b'].map((text) =>
      send(`${url}/paraphrase`, { text }, { headers: { Connection: 'keep-alive' } }),
    );
    await hasMetric(url, 'open_requests 2');
    const closed = close();
    await Promise.all([once(idle, 'close'), once(stalled, 'close')]);
    await expect(send(`${url}/health`)).rejects.toThrow('ECONNREFUSED');
    expect(fake.disposed).toBe(0);
    fake.release();
    expect((await Promise.all(sent)).map(({ body }) => body)).toEqual([fakeResult('a'), fakeResult('b')]);
    await closed;
    expect(fake.disposed).toBe(1);
    expect(log).not.toHaveBeenCalled();
  });
});

describe('access', () => {
  it('on loopback is for local names and the same origin', async () => {
    const { url } = await serve();
    for (const [headers, status] of [
      [{ Origin: url }, 200],
      [{ Host: 'localhost:9000', Origin: 'http://localhost:9000' }, 200],
      [{ Host: '[::1]:8080' }, 200],
      [{ Host: 'site.example' }, 403],
      [{ Host: 'localhost.site.example' }, 403],
      [{ Host: '127.0.0.1.site.example', Origin: 'http://127.0.0.1.site.example' }, 403],
      [{ Origin: 'https://site.example' }, 403],
      [{ Origin: 'http://127.0.0.1:1' }, 403],
      [{ Origin: 'null' }, 403],
    ]) {
      expect((await send(`${url}/paraphrase`, { text: 'a' }, { headers })).status, JSON.stringify(headers)).toBe(
        status,
      );
      expect((await send(url, undefined, { headers })).status).toBe(status);
    }
  });

  it('elsewhere needs a token for all but the page, the schema and the health check', async () => {
    for (const address of ['0.0.0.0', '::', '192.0.2.1'])
      for (const none of [undefined, '']) expect(() => accessFor(address, address, none)).toThrow('OTHERWORDS_TOKEN');
    expect(() => accessFor('localhost', '::1', 'short')).toThrow('16 or more');

    // The app is called directly, so nothing listens on another address.
    const { load } = fakeModels();
    const scheduler = new Scheduler(await load({}), load, { onBatch() {}, onCrash() {} });
    const app = await createApp(scheduler, new Metrics(), accessFor('0.0.0.0', '0.0.0.0', token));
    const statusOf = async (path, init = {}) => (await app.request(`http://site.example${path}`, init)).status;
    const post = (Authorization) => ({ method: 'POST', body: '{"text":"a"}', headers: { Authorization } });
    for (const path of ['/', '/main.js', '/openapi.json', '/health']) expect(await statusOf(path)).toBe(200);
    expect(await statusOf('/metrics')).toBe(401);
    for (const path of ['/paraphrase', '/score', '/augment'])
      for (const wrong of ['', 'Bearer', token, `Bearer ${token}x`])
        expect(await statusOf(path, post(wrong))).toBe(401);
    expect(await statusOf('/paraphrase', post(`Bearer ${token}`))).toBe(200);
  });
});
