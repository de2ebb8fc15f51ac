import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { augmentOnDisk, PROGRESS_SUFFIX } from '../src/augment/on-disk.ts';
import { augmented, fakeEngine, fakeModel, withOpeners } from './augment-support.ts';
import { scratchFiles } from './scratch-files.ts';
import { cli } from './support.ts';

const at = scratchFiles();
const read = (path) => readFileSync(path, 'utf8');
const table = `text,intent\n${Array.from({ length: 300 }, (_, row) => `question ${row},i${row % 7}\n`).join('')}`;
const input = at('input.csv', table);
const run = (input, options, model = fakeModel(withOpeners), id?) =>
  augmentOnDisk(fakeEngine(model, id), input, options);

/** A model that does `act` on meeting the 200th row. */
const interfering = (act) =>
  fakeModel((text) => {
    if (text === 'question 199') act();
    return withOpeners(text);
  });

test('after kill -9 there is no output, and the same call resumes to the bytes of an unbroken one', async () => {
  const out = at('resumed.csv');
  const script = fileURLToPath(new URL('augment-killed.ts', import.meta.url));
  expect(spawnSync(process.execPath, ['--import', 'tsx', script, input, out, '200']).signal).toBe('SIGKILL');
  expect(existsSync(out)).toBe(false);
  const model = fakeModel(withOpeners);
  const notices = [];
  await run(input, { out, onNotice: (notice) => notices.push(notice) }, model);
  expect(notices).toEqual(['Resuming after 192 examples.']);
  expect(model.calls).toHaveLength(300 - 192);
  expect(read(out)).toBe((await augmented('a.csv', table, { n: 5 })).text);
  expect(existsSync(out + PROGRESS_SUFFIX)).toBe(false);
});

test.each([
  ['seed', { seed: 1 }, 'fake'],
  ['model', {}, 'other'],
])('saved work is not used for another %s', async (name, options, id) => {
  const out = at(`${name}.csv`);
  const failing = interfering(() => {
    throw new Error('Out of memory.');
  });
  await expect(run(input, { out }, failing)).rejects.toThrow('Out of memory.');
  const model = fakeModel(withOpeners);
  await run(input, { out, ...options }, model, id);
  expect(model.calls).toHaveLength(300);
});

test('nothing is replaced unasked, even a file that appears during the job', async () => {
  await expect(run(input, { out: input })).rejects.toThrow(/already exists/);
  const out = at('late.csv');
  const model = interfering(() => writeFileSync(out, 'mine'));
  await expect(run(input, { out }, model)).rejects.toThrow(/already exists/);
  expect([read(input), read(out)]).toEqual([table, 'mine']);
  await run(input, { out, force: true }, model);
  expect(model.calls).toHaveLength(300);
  expect(read(out)).toContain('so question 299');
});

test('an input that is edited during the job stops it', async () => {
  const [edited, out] = [at('edited.csv', table), at('edited-out.csv')];
  const model = interfering(() => writeFileSync(edited, table.replace('question 0,i0\n', '')));
  await expect(run(edited, { out }, model)).rejects.toThrow(/changed while/);
  expect(existsSync(out)).toBe(false);
});

test('a gzipped file can be augmented in place', async () => {
  const path = at('packed.txt.gz', gzipSync('hi\n'));
  await run(path, { out: path, force: true, n: 1 });
  expect(gunzipSync(readFileSync(path)).toString()).toBe('hi\nso hi\n');
});

test("a Dialogflow agent's English phrases are augmented together, and its other files are copied", async () => {
  const phrases = (...texts) => JSON.stringify(texts.map((text) => ({ data: [{ text }] })));
  const files = {
    'agent.json': '{}',
    'intents/Hours_usersays_de.json': phrases('wann'),
    'intents/Hours_usersays_en.json': phrases('when', 'so where'),
    'intents/Place_usersays_en.json': phrases('where'),
  };
  mkdirSync(at('agent/intents'), { recursive: true });
  for (const [name, text] of Object.entries(files)) at(`agent/${name}`, text);
  const summary = await run(at('agent'), { out: at('bigger'), n: 1 });
  expect(summary).toMatchObject({ examples: 3, added: 2, dropped: { repeat: 1 } });
  const changed = Object.keys(files).filter((name) => read(at(`bigger/${name}`)) !== files[name]);
  expect(changed).toEqual(['intents/Hours_usersays_en.json']);
  await expect(run(at('agent'), { out: at('bigger'), force: true })).rejects.toThrow(/new folder/);
  await expect(run(at('agent'), { out: at('agent/more') })).rejects.toThrow(/outside/);
});

test("a Dialogflow agent's regional variants each reach the target", async () => {
  const names = ['en', 'en-gb'].map((language) => `Hours_usersays_${language}.json`);
  mkdirSync(at('regions'));
  for (const name of names) at(`regions/${name}`, JSON.stringify([{ data: [{ text: 'when' }] }]));
  await run(at('regions'), { out: at('regions-more'), target: 3 });
  expect(names.map((name) => JSON.parse(read(at(`regions-more/${name}`))).length)).toEqual([3, 3]);
});

describe('the command', () => {
  test('adds paraphrases that keep a string, and says what it did', async () => {
    const source = 'How do I cancel my gold plan?';
    const [path, out] = [at('real.txt', `${source}\n`), at('real-out.txt')];
    const { code, stdout } = await cli([
      'augment',
      path,
      '--out',
      out,
      '-n',
      '2',
      '--keep',
      'gold plan',
      '--threads',
      '1',
    ]);
    const [first, ...added] = read(out).trimEnd().split('\n');
    expect([code, first]).toEqual([0, source]);
    expect(added.length).toBeGreaterThan(0);
    for (const line of added) expect(line).toContain('gold plan');
    expect(stdout).toMatch(new RegExp(`^Added ${added.length} paraphrases? to 1 example`));
  });

  test('copies the input with -n 0', async () => {
    const { stdout } = await cli(['augment', input, '--out', at('copy.csv'), '-n', '0', '--json']);
    expect(JSON.parse(stdout)).toMatchObject({ examples: 300, added: 0, short: 0 });
    expect(read(at('copy.csv'))).toBe(table);
  });

  test.each([
    [['missing.csv', '--out', at('none/a.csv')], /no such file/],
    [[input, '--out', at('none/a.jsonl')], /should end in .csv/],
    [[input, '--out', at('none/a.csv'), '--redis', 'localhost'], /must look like redis:/],
  ])('refuses %j, and writes nothing', async (args, message) => {
    const { code, stderr } = await cli(['augment', ...args]);
    expect([code, stderr.trimEnd().split('\n').length]).toEqual([2, 1]);
    expect(stderr).toMatch(message);
    expect(readdirSync(at('.'))).not.toContain('none');
  });
});
