// The embedded model, through the built library and command.

import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { InputError, load } from 'otherwords';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { wordsOf } from '../src/text/words.ts';
import { scratchFiles } from './scratch-files.ts';
import { cli, startCli } from './support.ts';

const at = scratchFiles();
const question = 'How do I reset my password?';
const textsOf = ({ paraphrases }) => paraphrases.map(({ text }) => text);
const node = (script, env = process.env) =>
  promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], { env });

let model;
beforeAll(async () => {
  model = await load();
});
afterAll(() => model.dispose());

describe('the library', () => {
  it('returns five wordings that differ from the source and from each other', async () => {
    const result = await model.paraphrase(question);
    expect(Object.keys(result)).toEqual(['source', 'paraphrases']);
    expect(new Set([question, ...textsOf(result)].map((text) => wordsOf(text).join(' '))).size).toBe(6);
    for (const { text, meaning, novelty } of result.paraphrases) {
      expect(text).toMatch(/password.*\?$/);
      for (const score of [meaning, novelty]) expect(score > 0 && score <= 1).toBe(true);
    }
  });

  it('depends on the seed, and on neither batch mates nor spacing', async () => {
    const alone = await model.paraphrase('Is the pool heated?', { n: 2, seed: 7 });
    const others = [
      'Where can I rent a kayak for the whole of next week, and what would it cost me in total?',
      '',
      'Good night.',
    ];
    const together = [];
    for await (const result of model.paraphraseMany([...others, ' Is  the pool   heated? '], { n: 2, seed: 7 }))
      together.push(result);
    expect(together.map(({ source }) => source).slice(0, 3)).toEqual(others);
    expect(together[3].paraphrases).toEqual(alone.paraphrases);
    const easy = 'Can you tell me where the station is?';
    const seeded = await Promise.all([1, 2, 3, 4].map((seed) => model.paraphrase(easy, { seed })));
    expect(new Set(seeded.map((result) => JSON.stringify(result))).size).toBeGreaterThan(1);
  });

  it('keeps what it is told to, and numbers and names unasked', async () => {
    const texts = textsOf(
      await model.paraphrase('I want to cancel order QX-71 before Friday.', { keep: ['cancel'], seed: 7 }),
    );
    expect(texts.length).toBeGreaterThan(0);
    for (const text of texts)
      for (const kept of ['cancel', 'QX-71', 'Friday']) expect(text.split(kept)).toHaveLength(2);
  });

  it('keeps a string with curly quotes as it was typed', async () => {
    const texts = textsOf(await model.paraphrase('I don’t know how to fix my bike.', { keep: ['don’t know'], n: 1 }));
    expect(texts).toEqual([expect.stringContaining('don’t know')]);
  });

  it('rejects bad arguments with an InputError, and goes on working', async () => {
    await expect(model.paraphrase(question, { n: 0 })).rejects.toThrow(
      new InputError('n must be a whole number from 1 to 50.'),
    );
    await expect(model.paraphrase(question, { keep: 'password' })).rejects.toThrow('keep must be of type array');
    await expect(model.generate([question], { n: 2 })).rejects.toThrow('Greedy decoding gives one output');
    await expect(model.paraphrase(null)).rejects.toBeInstanceOf(InputError);
    await expect(model.paraphraseMany(question).next()).rejects.toBeInstanceOf(InputError);
    await expect(load({ model: 'no-such-model' })).rejects.toBeInstanceOf(InputError);
    expect(await model.generate([question])).toEqual([[expect.stringContaining('password')]]);
  });

  it('leaves the event loop free, so a timer can abort a long call', async () => {
    const long = model.generate(Array(20_000).fill(question), { signal: AbortSignal.timeout(100) });
    await expect(long).rejects.toMatchObject({ name: 'TimeoutError' });
    expect((await model.paraphrase(question, { n: 1 })).paraphrases).toHaveLength(1);
  });

  it('rejects open and later calls once disposed', async () => {
    const other = await load({ threads: 1 });
    const open = expect(other.generate(Array(20_000).fill(question))).rejects.toThrow('disposed');
    await other.dispose();
    await open;
    await expect(other.paraphrase(question)).rejects.toThrow('disposed');
  });

  it('turns telemetry off, and lets a script end without dispose', async () => {
    const script = "import { load } from 'otherwords'; await load(); console.log(process.env.ORT_DISABLE_TELEMETRY)";
    expect((await node(script, { ...process.env, ORT_DISABLE_TELEMETRY: undefined })).stdout).toBe('1\n');
  });

  it('lets the host exit in the middle of a call', async () => {
    const script = `import { load } from 'otherwords';
      (await load()).generate(Array(500).fill('${question}'));
      setTimeout(() => process.exit(0), 400);`;
    expect(await node(script)).toEqual({ stdout: '', stderr: '' });
  });

  it('refuses to start the runtime from a thread that cannot turn telemetry off', async () => {
    const inner = "import('otherwords').then(({ load }) => load()).catch(({ message }) => console.log(message))";
    const script = `import { Worker } from 'node:worker_threads'; new Worker(${JSON.stringify(inner)}, { eval: true })`;
    expect((await node(script, { ...process.env, ORT_DISABLE_TELEMETRY: undefined })).stdout).toContain(
      'main thread first',
    );
  });
});

describe('the command', () => {
  it("prints the library's paraphrases, one a line", async () => {
    const expected = `${textsOf(await model.paraphrase(question)).join('\n')}\n`;
    expect(await cli([question])).toEqual({ code: 0, stdout: expected, stderr: '' });
  });

  it("prints the library's object for each line of a file saved on Windows", async () => {
    const lines = [question, '', 'The gate is locked.'];
    const { stdout } = await cli([
      'paraphrase',
      '--input',
      at('lines.txt', `\uFEFF${lines.join('\r\n')}\r\n`),
      '--json',
      '-n',
      '2',
      '--seed',
      '3',
    ]);
    const expected = await Promise.all(lines.map((line) => model.paraphrase(line, { n: 2, seed: 3 })));
    expect(
      stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toEqual(expected);
  });

  it('ends at an error even though standard input is still open', async () => {
    const { child, done } = startCli(['-n', '51'], null);
    child.stdin.write(`${question}\n`);
    expect((await done).code).toBe(2);
  });

  it('answers a line of standard input before the next arrives', async () => {
    const { child, output, done } = startCli(['-n', '1'], null);
    child.stdin.write(`${question}\n`);
    await vi.waitUntil(() => output.stdout.endsWith('\n\n'), { timeout: 60_000 });
    child.stdin.end('12345\n');
    expect(await done).toMatchObject({ code: 0, stderr: 'Line 2: The text has no words to paraphrase.\n' });
  });
});
