// The page in Debian's Chromium, against the real server with a fake model.

import { readFileSync } from 'node:fs';
import { chromium } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect, it, vi } from 'vitest';
import { fakeServers } from '../fake-model.ts';

const serve = fakeServers();
const poll = (read) => expect.poll(read, { timeout: 20_000 });
let [browser, page, problems] = [];

beforeAll(async () => {
  browser = await chromium.launch({ executablePath: '/usr/bin/chromium' });
});
afterAll(() => browser.close());
afterEach(async () => {
  vi.restoreAllMocks();
  await page.context().close();
  expect(problems).toEqual([]);
});

/** A script error, a breach of the page's policy or a request to another origin fails the test. */
async function visit(serverOptions = {}, browserOptions = {}) {
  const server = await serve(serverOptions);
  page = await (await browser.newContext(browserOptions)).newPage();
  problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => /Content Security|Trusted/.test(message.text()) && problems.push(message.text()));
  page.on('request', (request) => new URL(request.url()).origin === server.url || problems.push(request.url()));
  const response = await page.goto(server.url);
  expect(response.headers()['content-security-policy']).toContain("default-src 'none'");
  return server;
}

async function ask(text) {
  await page.getByLabel('Text to paraphrase').fill(text);
  await page.keyboard.press('Enter');
}

const wordings = () => page.locator('.wording').allTextContents();
const alerts = async () => (await page.getByRole('alert').allTextContents()).join('');
const choose = (name, text) =>
  page.locator('#file').setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });

async function downloaded() {
  const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Download').click()]);
  return [download.suggestedFilename(), readFileSync(await download.path(), 'utf8')];
}

it('works from the keyboard alone: options, highlights, scores and copying', async () => {
  await visit({}, { permissions: ['clipboard-read', 'clipboard-write'] });
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press('Tab', 'Tab');
  await page.keyboard.type('Pay 1,000 now');
  await press('Tab', '2', 'Tab', 'ArrowRight', 'Tab', 'ArrowLeft', 'Tab');
  await page.keyboard.type('1,000');
  await press('Enter');
  await page.keyboard.type('now');
  await press('Tab', 'Enter');
  await poll(wordings).toEqual([0, 1].map((take) => `Pay 1,000 now take${take} same different 1,000 now`));
  const row = page.getByRole('listitem').first();
  expect(await row.locator('mark').allTextContents()).toEqual(['take0 same different 1,000 now']);
  expect(await row.locator('dt, dd').allTextContents()).toEqual(['Meaning', '0.90', 'Novelty', '0.25']);
  await press('Tab', 'Tab', 'Enter');
  await poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe((await wordings())[1]);

  await page.getByRole('button', { name: 'Stop keeping 1,000' }).press('Enter');
  await poll(wordings).toContain('Pay 1,000 now take0 same different now');
});

it('shows markup as text, on a phone, with no sideways scrolling', async () => {
  await visit({}, { viewport: { width: 320, height: 640 }, colorScheme: 'dark' });
  const markup = `<img src=x onerror=alert(1)><b>${'long'.repeat(30)}</b>&amp;`;
  await page.getByLabel('Phrases to keep').fill(markup);
  await ask(markup);
  await poll(wordings).toContain(`${markup} take0 any any ${markup}`);
  await choose('<b>bold.csv', '');
  await poll(alerts).toContain('<b>bold.csv');
  expect(await page.locator('main img, main b').count()).toBe(0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
});

it('gives the reason for a shortfall, a refusal or silence, and drops a request that is out of date', async () => {
  const { fake, close } = await visit();
  fake.hold();
  await page.getByRole('button', { name: 'How do I reset' }).click();
  await poll(() => fake.calls.length).toBe(1);
  await ask('A rare one');
  await poll(() => fake.calls[0].signal.aborted).toBe(true);
  fake.release();
  await poll(wordings).toEqual(['A rare one take0 any any']);
  expect(await page.getByRole('status').allTextContents()).toContain('Found 1 of 5.');
  await ask('  ');
  await poll(alerts).toContain('more than spaces');
  expect(await wordings()).toEqual([]);
  await close();
  await ask('Anyone there?');
  await poll(alerts).toContain('does not answer');
});

it('augments a dropped nlu.yml, and a CSV by the column that is named', async () => {
  const { fake } = await visit();
  await page.getByLabel('How many').fill('1');
  const nlu = 'version: "3.1"\nnlu:\n- intent: order\n  examples: |\n    - un café please\n';
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], 'nlu.yml'));
    return transfer;
  }, nlu);
  await page.dispatchEvent('#drop', 'drop', { dataTransfer });
  expect(await downloaded()).toEqual(['nlu-augmented.yml', `${nlu}    - un café please take0 any any\n`]);

  fake.hold();
  await choose('faq.csv', 'text,reply\nIs it open?,It is open.\n');
  await poll(() => fake.calls.length).toBe(2);
  await page.getByRole('button', { name: 'Cancel', exact: true }).click();
  await poll(() => fake.calls[1].signal.aborted).toBe(true);
  fake.release();
  await page.getByLabel('Text column').fill('reply');
  await page.keyboard.press('Enter');
  expect(await downloaded()).toEqual(['faq-augmented.csv', expect.stringContaining('Is it open?,It is open. take0')]);

  await choose('big.csv', 'a'.repeat(2 ** 20 + 1));
  await poll(alerts).toContain('1 MiB');
  expect(await page.getByText('Download').isVisible()).toBe(false);
});

it('asks for the token until it is right', async () => {
  const token = 'a-secret-of-some-length';
  await visit({ token });
  await ask('Hello');
  for (const [hint, guess] of [
    ['OTHERWORDS_TOKEN', 'wrong'],
    ['Try again', token],
  ]) {
    await page.getByText(hint).waitFor();
    await page.keyboard.type(guess);
    await page.keyboard.press('Enter');
  }
  await poll(wordings).toHaveLength(5);
});
