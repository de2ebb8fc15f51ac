// The server with the embedded model, as built.

import { once } from 'node:events';
import { load } from 'otherwords';
import { expect, it, onTestFinished, vi } from 'vitest';
import { startServer } from '../src/server/index.ts';
import { cli, startCli } from './support.ts';

const noToken = { OTHERWORDS_TOKEN: '' };
const post = async (url, body) => (await fetch(url, { method: 'POST', body: JSON.stringify(body) })).json();

it("gives the library's answers, finishes them after SIGTERM, and logs none of them", async () => {
  const { child, output, done } = startCli(['serve', '--port', '0', '--threads', '1'], '', noToken);
  onTestFinished(() => child.kill('SIGKILL'));
  const model = await load({ threads: 1 });
  onTestFinished(() => model.dispose());
  const url = await vi.waitFor(() => /http:\S+/.exec(output.stdout)[0], 60_000);

  const pair = { source: 'Is the pool heated?', candidate: 'Do you heat the pool?' };
  expect(await post(`${url}/score`, pair)).toEqual(await model.score(pair.source, pair.candidate));
  const taken = await cli(['serve', '--port', new URL(url).port, '--threads', '1'], '', noToken);
  expect([taken.code, taken.stderr]).toEqual([2, expect.stringContaining('is in use')]);

  const requests = [
    { text: 'How do I reset my password?', n: 2 },
    { text: 'I want to cancel my gold plan.', n: 2, keep: ['gold plan'] },
    { text: 'Where can I rent a kayak?', n: 2 },
    { text: 'Is the pool heated?', n: 2, seed: 7, explain: true },
  ];
  let answered = 0;
  const answers = Promise.all(requests.map((body) => post(`${url}/paraphrase`, body).finally(() => answered++)));
  for (let accepted = 0; accepted < requests.length;) {
    const before = answered;
    const metrics = await (await fetch(`${url}/metrics`)).text();
    accepted = before + Number(/^otherwords_open_requests (\d+)/m.exec(metrics)[1]);
  }
  child.kill('SIGTERM');
  const alone = await Promise.all(requests.map(({ text, ...options }) => model.paraphrase(text, options)));
  expect(await answers).toEqual(alone);
  expect(await done).toEqual({
    code: 0,
    stdout: `Listening on ${url}\n`,
    stderr: expect.stringMatching(/^Stopping.*\n$/),
  });
});

it('answers from a new thread when the old one has died', async () => {
  const log = vi.spyOn(console, 'error').mockImplementation(() => {});
  const started = once(process, 'worker');
  const { url, close } = await startServer(() => load({ threads: 1 }), { host: '127.0.0.1', port: 0 });
  onTestFinished(close);
  const ask = () => post(`${url}/paraphrase`, { text: 'Is the pool heated?', n: 1 });
  const before = await ask();
  const [worker] = await started;
  // The thread does not expect this message, and dies of an uncaught error.
  worker.postMessage(null);
  expect(await ask()).toEqual(before);
  expect([before.source, worker.threadId]).toEqual(['Is the pool heated?', -1]);
  expect(log.mock.calls).toEqual([[expect.stringContaining('Replacing a worker')]]);
});

it.each([
  [['--host', '0.0.0.0'], 'OTHERWORDS_TOKEN'],
  [['--host', ''], 'not an address'],
  [['--port', '65536'], '65535'],
  [['--port', '0', '--model', './no-such-model'], 'no-such-model'],
])('refuses to start with %j', async (flags, reason) => {
  const { code, stdout, stderr } = await cli(['serve', ...flags], '', noToken);
  expect([code, stdout, stderr.trim().split('\n')]).toEqual([2, '', [expect.stringContaining(reason)]]);
});
