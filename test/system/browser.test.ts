// The WebAssembly runtime, from a copy of the package that is laid out as npm installs it: in Chromium, under Vite with
// no configuration, and in Node with the native runtime taken away.

import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, symlinkSync, truncateSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { promisify } from 'node:util';
import { load } from 'otherwords';
import { chromium } from 'playwright-core';
import { build, createServer, preview } from 'vite';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { loadModel, saveModel } from '../../src/model/folder.ts';
import { train } from '../../src/training/train.ts';
import { scratchFiles } from '../scratch-files.ts';
import { toyPairs, toyTokeniser } from '../support.ts';

const at = scratchFiles();
const root = at('app');
const installed = (path) => at(`app/node_modules/${path}`);
const question = 'How do I reset my password?';
const toyTexts = toyPairs(6, 2).map(({ source }) => source);
const local = { host: '127.0.0.1', port: 0 };

const node = (...args) => promisify(execFile)(process.execPath, args, { cwd: root });
const command = (...args) => node(installed('otherwords/dist/cli/main.js'), ...args, '--threads', '1');

function install() {
  const { files, dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  for (const path of ['package.json', ...files])
    cpSync(path, installed(`otherwords/${path}`), { recursive: true, dereference: true });
  // Vite treats a linked package as the project's own code, so what it reads is copied.
  for (const name of ['onnxruntime-web', 'onnxruntime-node']) {
    const filter = (path) => !/(-node\/bin|(?<!wasm\.bundle\.min\.mjs)\.map|\.(jsep|jspi|asyncify)\.wasm)$/.test(path);
    cpSync(`node_modules/${name}`, installed(name), { recursive: true, filter });
  }
  for (const name of [...Object.keys(dependencies), 'onnxruntime-common']) {
    mkdirSync(dirname(installed(name)), { recursive: true });
    if (!existsSync(installed(name))) symlinkSync(resolve('node_modules', name), installed(name));
  }
  cpSync(installed('otherwords/examples/browser'), root, { recursive: true });
  at('app/package.json', '{ "type": "module" }');
  at(
    'app/library.html',
    `<script type="module">import * as o from 'otherwords/browser'; window.otherwords = o</script>`,
  );
}

let browser;
let toyOutputs;
let inNode;
beforeAll(async () => {
  install();
  const tokenizer = at('tokenizer.json', JSON.stringify(toyTokeniser()));
  const settings = { from: 'scratch', tokenizer, width: 64, epochs: 12, dropout: 0, learningRate: 0.004, threads: 1 };
  await train({ ...settings, pairs: toyPairs(600, 1), valid: toyPairs(20, 2), out: at('app/public/toy') });
  const toy = await loadModel(at('app/public/toy'));
  await saveModel(at('app/public/shards'), toy, 200_000);
  await saveModel(at('app/public/cut'), toy);
  truncateSync(at('app/public/cut/model.safetensors'), 10_000);
  const native = await load({ model: at('app/public/toy'), threads: 1 });
  toyOutputs = await native.generate(toyTexts);
  await native.dispose();
  inNode = JSON.parse((await command(question, '--json')).stdout);
  browser = await chromium.launch({ executablePath: '/usr/bin/chromium' });
});
afterAll(() => browser?.close());

/** Runs `use` on a page, which must raise no error and ask nothing of another host. */
async function onPage(url, use) {
  const page = await browser.newPage();
  page.setDefaultTimeout(300_000);
  const faults = [];
  page.on('pageerror', (error) => faults.push(error));
  page.context().on('request', (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) faults.push(request.url());
  });
  try {
    await page.goto(url);
    const result = await use(page);
    expect(faults).toEqual([]);
    return result;
  } finally {
    await page.close();
  }
}

async function checkExample(page) {
  await page.getByRole('status').filter({ hasNotText: 'Loading' }).waitFor();
  expect(await page.getByRole('status').textContent()).toBe('Ready.');
  await page.getByRole('textbox').fill(question);
  await page.keyboard.press('Enter');
  await page.getByRole('listitem').first().waitFor();
  expect(await page.locator('li span').allTextContents()).toEqual(inNode.paraphrases.map(({ text }) => text));
}

describe('in Node with no native runtime', () => {
  // In int8, rounding makes more of the runtimes' last digits.
  it('paraphrases, and in fp32 scores as the native runtime does', async () => {
    const texts = inNode.paraphrases.map(({ text }) => text);
    expect(texts.length).toBeGreaterThan(0);
    const script = `import { load } from 'otherwords';
      const model = await load({ threads: 1, precision: 'fp32' });
      for (const text of ${JSON.stringify(texts)}) console.log((await model.score('${question}', text)).meaning);`;
    const { stdout } = await node('--input-type=module', '-e', script);
    const native = await load({ threads: 1, precision: 'fp32' });
    for (const [index, text] of texts.entries())
      expect((await native.score(question, text)).meaning).toBeCloseTo(Number(stdout.split('\n')[index]), 2);
    await native.dispose();
  });

  it('runs on two threads, can be aborted, and lets the script end', async () => {
    const script = `import { load } from 'otherwords';
      const model = await load({ model: 'public/toy', threads: 2 });
      const long = model.generate(Array(20_000).fill('big'), { strategy: 'beam', signal: AbortSignal.timeout(500) });
      console.log(JSON.stringify([await long.catch(({ name }) => name), await model.generate(${JSON.stringify(toyTexts)})]));`;
    expect(JSON.parse((await node('--input-type=module', '-e', script)).stdout)).toEqual(['TimeoutError', toyOutputs]);
  });

  it('trains', async () => {
    const pairs = toyPairs(100, 3).map(({ source }) => `${source},${source}\n`);
    const file = at('pairs.csv', `source,target\n${pairs.join('')}`);
    const { stdout } = await command('train', '--pairs', file, '--from', 'public/toy', '--out', at('trained'));
    expect(stdout).toMatch(/^Validation loss fell/);
  });

  it('says what to install', async () => {
    renameSync(installed('onnxruntime-web'), at('aside'));
    const { code, stderr } = await command(question).catch((error) => error);
    renameSync(at('aside'), installed('onnxruntime-web'));
    expect(code).toBe(2);
    expect(stderr).toMatch(/^.*no native build.*npm install onnxruntime-web.*\n$/);
  });
});

describe("under Vite's development server", () => {
  let server;
  beforeAll(async () => {
    server = await (await createServer({ root, logLevel: 'warn', server: local })).listen();
  });
  afterAll(() => server.close());
  const inPage = (work, given?) =>
    onPage(`${server.resolvedUrls.local[0]}library.html`, async (page) => {
      await page.waitForFunction('window.otherwords');
      return page.evaluate(work, given);
    });

  it('the example gives the results that Node does', () => onPage(server.resolvedUrls.local[0], checkExample));

  it('loads a folder from a URL, whole or in shards', async () => {
    const outputs = await inPage(async (texts) => {
      const all = [];
      for (const model of ['toy', new URL('/shards/', location.href)])
        all.push(await (await otherwords.load({ model })).generate(texts));
      return all;
    }, toyTexts);
    expect(outputs).toEqual([toyOutputs, toyOutputs]);
  });

  it('keeps the layout of Markdown, whose parser would reach for the DOM', async () => {
    const { paraphrases } = await inPage(
      async (text) => (await otherwords.load()).paraphrase(text, { n: 1 }),
      `- ${question}\n\n\`\`\`\na &amp; b\n\`\`\``,
    );
    expect(paraphrases[0].text).toMatch(/^- .+\n\n```\na &amp; b\n```$/);
  });

  it('streams, steers by syntax, aborts and disposes', async () => {
    const outcome = await inPage(async (texts) => {
      const model = await otherwords.load({ model: 'toy' });
      const sources = [];
      for await (const { source } of model.paraphraseMany(texts, { n: 1, syntax: 'same' })) sources.push(source);
      const long = (signal?) => model.generate(Array(20_000).fill('big'), { strategy: 'beam', signal });
      const aborted = await long(AbortSignal.timeout(500)).catch(({ name }) => name);
      const after = await model.generate(texts);
      // Only a worker that heeds a message in the middle of a call can reject it.
      const open = long().catch(({ message }) => message);
      await new Promise((resolve) => setTimeout(resolve, 200));
      await model.dispose();
      return [sources, aborted, after, await open];
    }, toyTexts);
    expect(outcome).toEqual([toyTexts, 'TimeoutError', toyOutputs, 'The model was disposed.']);
  });

  it('rejects bad input with an InputError that names the cause', async () => {
    const cases = [
      [{ model: 'absent' }, /absent\/config.json cannot be read: the server answered with a web page/],
      [{ model: 'cut' }, /model.safetensors cannot be read: it is truncated/],
      [{ model: 'toy?key=1' }, /must be a folder's URL/],
      [{ model: 'toy', device: 'webgpu' }, /webgpu device is not available/],
      [{ thread: 2 }, /Unknown option: thread/],
    ];
    const messages = await inPage(
      async (all) => {
        const found = [];
        for (const options of all)
          await otherwords.load(options).catch((e) => found.push(e instanceof otherwords.InputError && e.message));
        return found;
      },
      cases.map(([options]) => options),
    );
    expect(messages).toEqual(cases.map(([, message]) => expect.stringMatching(message)));
  });

  it('shows a training report, which needs nothing else', () =>
    onPage(`${server.resolvedUrls.local[0]}toy/report.html`, async (page) => {
      const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
      expect((await page.locator('.training polyline').boundingBox()).width).toBeGreaterThan(200);
      const light = await background();
      await page.emulateMedia({ colorScheme: 'dark' });
      expect(await background()).not.toBe(light);
    }));
});

describe('built by Vite, under a path, on an isolated page with a strict security policy', () => {
  let server;
  beforeAll(async () => {
    const config = { root, base: '/demo/', logLevel: 'error' };
    const input = [at('app/index.html'), at('app/library.html')];
    await build({ ...config, build: { reportCompressedSize: false, rolldownOptions: { input } } });
    const headers = {
      'Cross-Origin-Opener-Policy': 'same-origin',
      'Cross-Origin-Embedder-Policy': 'require-corp',
      'Content-Security-Policy': "script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'",
    };
    server = await preview({ ...config, preview: { ...local, headers } });
  });
  afterAll(() => server.close());

  it('the example gives the results that Node does', () => onPage(server.resolvedUrls.local[0], checkExample));

  it('runs on two threads', () =>
    onPage(`${server.resolvedUrls.local[0]}library.html`, async (page) => {
      const work = async (texts) => (await otherwords.load({ model: 'toy', threads: 2 })).generate(texts);
      expect(await page.evaluate(work, toyTexts)).toEqual(toyOutputs);
      expect(page.workers()).toHaveLength(2);
    }));
});
