import { cpSync, existsSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { jsonLines, scratchFiles } from './scratch-files.ts';
import { cli, startCli, toyPairs, toyScratchOptions } from './support.ts';

const at = scratchFiles();
const data = [
  '--pairs',
  at('pairs.jsonl', jsonLines(toyPairs(600, 1))),
  '--valid',
  at('valid.jsonl', jsonLines(toyPairs(20, 2))),
];
const scratch = toyScratchOptions(at);
const train = (out) => [
  'train',
  ...data,
  ...scratch,
  '--epochs',
  '6',
  '--validate-every',
  '7',
  '--threads',
  '1',
  '--out',
  at(out),
];
const weightsIn = (name) => readFileSync(at(`${name}/model.safetensors`));

let unbroken;
beforeAll(async () => {
  unbroken = await cli(train('unbroken'));
});

it('shows its progress on standard error and its result on standard output', () => {
  expect(unbroken.code).toBe(0);
  expect(unbroken.stderr).toMatch(/100% \| epoch 6 \| loss [\d.]+, valid [\d.]+ \| \d+ pairs\/s \| 0s left/);
  expect(unbroken.stdout).toMatch(/^Validation loss fell from [\d.]+ to [\d.]+\./);
  expect(unbroken.stdout).toContain(at('unbroken/report.html'));
});

it.each(['SIGINT', 'SIGKILL'])('resumes after %s and ends with the weights of an unbroken run', async (signal) => {
  const { child, done } = startCli(train(signal));
  await vi.waitUntil(() => existsSync(at(`${signal}/checkpoint.safetensors`)), { timeout: 60_000, interval: 5 });
  child.kill(signal);
  const stopped = await done;
  expect(stopped.code).not.toBe(0);
  if (signal === 'SIGINT') expect(stopped.stderr).toContain('Run the same command to resume');
  else for (const name of ['checkpoint.safetensors', 'report.html']) at(`${signal}/${name}.1.partial`, 'half of it');

  const resumed = await cli(train(signal));
  expect(resumed.stderr).toMatch(/Resuming from step [1-9]/);
  expect(weightsIn(signal).equals(weightsIn('unbroken'))).toBe(true);
  expect(readFileSync(at(`${signal}/report.html`), 'utf8')).toBe(readFileSync(at('unbroken/report.html'), 'utf8'));
  expect(readdirSync(at(signal))).toEqual(readdirSync(at('unbroken')));
});

it('with raw text, shows each stage and says which model it kept', async () => {
  const lines = toyPairs(64, 3).map(({ source }) => source);
  const raw = ['--unlabelled', at('raw.txt', lines.join('\n')), '--from', at('unbroken'), '--threads', '1'];
  const { code, stdout, stderr } = await cli([
    'train',
    ...data,
    ...raw,
    '--prior',
    '--epochs',
    '1',
    '--out',
    at('semi'),
  ]);
  expect(code).toBe(0);
  expect(stderr).toMatch(/pairs\/s.*prior, epoch 2.*texts\/s.*raw text, epoch 2/s);
  expect(stdout).toMatch(/second stage (helped|did not help): validation i-BLEU .*\n.*semi holds the /);

  const alone = await cli(['train', ...raw, '--no-prior', '--out', at('alone')]);
  expect(alone.stderr).not.toContain('prior');
  expect(alone.stdout).toMatch(/^The second stage/);
});

describe('a mistake gives one line and exit 2', () => {
  const damaged = (name, damage) => {
    cpSync(at('unbroken'), at(name), { recursive: true });
    damage((file) => at(`${name}/${file}`));
    return ['big', '--model', at(name)];
  };
  const withConfig = (change) => (file) =>
    writeFileSync(file('config.json'), change(readFileSync(file('config.json'), 'utf8')));
  const trainOn = (pairs) => ['train', '--pairs', pairs, '--out', at('unused')];
  const paraphraseFile = (file) => ['paraphrase', '--input', file, '--model', at('unbroken')];

  it.each([
    ['missing pairs', () => trainOn(at('absent.csv')), /absent\.csv: there is no such file/],
    ['empty pairs', () => trainOn(at('empty.csv', '')), /empty\.csv.*empty/],
    [
      'a malformed row',
      () => trainOn(at('bad.jsonl', '{"source":"a","target":"b"}\n{"source":"a"\n')),
      /bad\.jsonl, line 2/,
    ],
    ['no data', () => ['train', '--out', at('unused')], /needs pairs, unlabelled text or both/],
    ['a missing input', () => paraphraseFile(at('absent.txt')), /absent\.txt: there is no such file/],
    ['an empty input', () => paraphraseFile(at('empty.txt', '')), /empty\.txt is empty/],
    ['an unknown option', () => ['big', '--sed', '1'], /unknown option '--sed'.*--seed/],
    ['an unknown training option', () => [...train('unused'), '--epoch', '1'], /unknown option '--epoch'/],
    [
      'a count out of range',
      () => ['big', '-n', '51', '--model', at('unbroken')],
      /n must be a whole number from 1 to 50/,
    ],
    ['an unquoted sentence', () => ['big', 'small'], /quotes/],
    ['a missing model', () => ['big', '--model', 'no-such-model'], /no such folder/],
    ['truncated weights', () => damaged('cut', (file) => truncateSync(file('model.safetensors'), 50_000)), /truncated/],
    ['empty weights', () => damaged('hollow', (file) => truncateSync(file('model.safetensors'), 0)), /truncated/],
    [
      'a truncated tokeniser',
      () => damaged('cut-words', (file) => truncateSync(file('tokenizer.json'), 50)),
      /tokenizer\.json cannot be read/,
    ],
    [
      'a missing file of the model',
      () => damaged('partial', (file) => rmSync(file('tokenizer.json'))),
      /tokenizer\.json is missing/,
    ],
    [
      'a newer format',
      () =>
        damaged(
          'newer',
          withConfig((text) => text.replace('Format": 1', 'Format": 2')),
        ),
      /format 2.*Upgrade/,
    ],
    [
      'a token beyond the vocabulary',
      () =>
        damaged(
          'beyond',
          withConfig((text) => text.replace('"endToken": ', '$&99')),
        ),
      /tokens that its weights do not/,
    ],
    [
      'weights of another network',
      () =>
        damaged(
          'other',
          withConfig((text) => text.replace('"encoderLayers": 1', '"encoderLayers": 2')),
        ),
      /no weight encoder\.1/,
    ],
  ])('%s', async (_, args, message) => {
    const { code, stdout, stderr } = await cli(args());
    expect(stderr).toMatch(message);
    expect({ code, stdout, lines: stderr.trim().split('\n').length }).toEqual({ code: 2, stdout: '', lines: 1 });
    expect(existsSync(at('unused'))).toBe(false);
  });
});
