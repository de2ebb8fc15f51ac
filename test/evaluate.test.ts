import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { evaluateCommand } from '../src/cli/evaluate.ts';
import { splitCommand } from '../src/cli/split.ts';
import { InputError } from '../src/errors.ts';
import { evaluate, readCorpus } from '../src/evaluation/index.ts';
import { fixture } from './metrics/agreement.ts';
import { jsonLines, scratchFiles } from './scratch-files.ts';

const file = scratchFiles();
const rows = [
  { source: 'When does the ferry leave?', target: 'What time does the ferry leave?', label: 1 },
  { source: 'Is the kettle on?', target: 'Who fed the goats?', label: 0 },
  { source: 'We left the harbour early.', target: 'We went home early that day.', label: 1 },
];
const data = file('data.jsonl', jsonLines(rows));
const perfect = file('perfect.txt', `${rows[0].target}\r\n${rows[2].target}\r\n\r\n`);

async function run(command, args) {
  const printed = vi.spyOn(console, 'log').mockImplementation(() => {});
  try {
    await command
      .exitOverride()
      .configureOutput({ writeErr: () => {} })
      .parseAsync(args, { from: 'user' });
    return printed.mock.calls.join('\n');
  } finally {
    printed.mockRestore();
  }
}

const report = (...args) => run(evaluateCommand(), ['--data', data, '--vectors', fixture('vectors.txt'), ...args]);
const scores = async (...args) => JSON.parse(await report('--json', ...args));

describe('faults seen in other tools', () => {
  const score = (outputs, references, metrics) =>
    evaluate(
      references.map((texts) => ({ source: 'unused', references: texts })),
      outputs,
      { metrics },
    );

  test('references are not transposed: both rows are scored, and unequal counts are an error', async () => {
    const outputs = ['the kettle is on now', 'we left early'];
    const references = [['the kettle is on now'], ['nobody fed the goats']];
    const { bleu1, bleu4 } = await score(outputs, references, ['bleu']);
    expect(bleu1).toBeCloseTo(100 * (5 / 8) * Math.exp(1 - 9 / 8));
    expect(bleu4).toBeLessThan(100);
    await expect(score(outputs, [references.flat()], ['bleu'])).rejects.toThrow(
      /outputs for 2 rows, but the data has 1 /,
    );
  });

  test('ROUGE works in other scripts', async () => {
    const evaluation = await score(['η γάτα κοιμάται'], [['η γάτα κοιμάται']], ['rouge']);
    expect(evaluation).toMatchObject({ rouge1: 100, rouge2: 100, rougeL: 100 });
  });

  test('METEOR matches each word once', async () => {
    const { meteor } = await score(['opens windows paints doors'], [['open window paint door']], ['meteor']);
    expect(meteor).toBeCloseTo(100 * (1 - 0.5 * (1 / 4) ** 3));
  });
});

describe('otherwords evaluate', () => {
  test('scores a text file against the paraphrase rows, and signs the result', async () => {
    const evaluation = await scores('--outputs', perfect);
    expect(evaluation).toMatchObject({
      bleu4: 100,
      rougeL: 100,
      embeddingGreedy: expect.closeTo(100),
      rows: 2,
      notes: [],
    });
    expect(evaluation.signature).toMatch(/^protocol:default\|references:1\|outputs:1\|bleu:sacrebleu,13a/);
    expect(evaluation).not.toHaveProperty('mBleu');
  });

  test('prints a table for people', async () => {
    expect(await report('--outputs', perfect, '--metrics', 'rouge')).toMatch(
      /^ROUGE-1 +100\.00\n.*Signature: protocol:default/s,
    );
  });

  test('weighs i-BLEU by alpha', async () => {
    const { bleu4, iBleu } = await scores('--baseline', 'copy', '--alpha', '0.9');
    expect(iBleu).toBeCloseTo(0.9 * bleu4 - 0.1 * 100);
  });

  test('takes a local tokenizer for the yu protocol', async () => {
    const { signature } = await scores(
      '--baseline',
      'copy',
      '--protocol',
      'yu',
      '--tokenizer',
      fixture('tokenizer.json'),
    );
    expect(signature).toContain('bleu:nltk,word-pieces=tokenizer.json');
  });

  test('the park protocol scores sets of eight', async () => {
    expect(await scores('--baseline', 'copy', '--protocol', 'park')).toMatchObject({
      outputsPerSource: 8,
      mBleu: 100,
      templateSimilarity: 100,
      dist3PerSource: 100 / 8,
    });
  });

  test('reads what paraphrase --json prints, and scores a source with no output as an empty one', async () => {
    const results = [
      { source: rows[0].source, paraphrases: [{ text: rows[0].target }] },
      { source: rows[2].source, paraphrases: [], shortfall: 'None passed.' },
    ];
    expect(await scores('--outputs', file('results', jsonLines(results)))).toMatchObject({ rouge1: 50 });
  });

  test('saves outputs once, and compares a system with them', async () => {
    const saved = file('copies.jsonl.gz');
    const copy = await scores('--baseline', 'copy', '--save', saved);
    await expect(scores('--baseline', 'random', '--save', saved)).rejects.toThrow(/already exists/);
    const { comparison, ...best } = await scores('--outputs', perfect, '--against', saved);
    for (const name of ['bleu4', 'iBleu', 'rougeL'])
      expect(comparison[name].difference).toBeCloseTo(best[name] - copy[name]);
    expect(comparison.rougeL.p).toBe(0.5);
    expect(await report('--outputs', perfect, '--against', saved)).toMatch(/p = 0\.50 \(Wilcoxon\)/);
  });

  test.each([
    [[], /give --model, --outputs or --baseline/],
    [
      ['--outputs', file('three.txt', 'a\nb\nc\n')],
      /three.txt has outputs for 3 rows, but the data has 2 paraphrase rows/,
    ],
    [
      [
        '--outputs',
        file('swapped.jsonl', jsonLines([2, 0].map((row) => ({ source: rows[row].source, outputs: ['a'] })))),
      ],
      /row 1: the source is/,
    ],
    [['--outputs', file('bare.jsonl', '{"outputs":"a"}')], /line 1: "outputs" must be a list/],
    [['--outputs', file('long.txt', `a\n${'a'.repeat(10_001)}`)], /Row 2 .* limit of 10000 characters/],
    [['--baseline', 'copy', '-n', '1000000000'], /over the limit of 100/],
    [['--baseline', 'copy', '--alpha', '8'], /from 0 to 1/],
    [['--baseline', 'copy', '--vectors', file('absent.txt')], /no such file/],
    [['--baseline', 'copy', '--tokenizer', data], /Only the yu protocol/],
    [
      ['--baseline', 'copy', '--protocol', 'yu', '--tokenizer', fixture('table.json')],
      /not the tokenizer.json of a WordPiece/,
    ],
  ])('refuses bad input %#', async (args, message) => {
    const error = await scores(...args).catch((error) => error);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
  });

  test('takes one system only', async () => {
    await expect(scores('--baseline', 'copy', '--outputs', perfect)).rejects.toThrow(/cannot be used with/);
  });
});

describe('otherwords split', () => {
  const lines = Array.from({ length: 18 }, (_, row) => `Question ${row},Query ${row}`);
  const table = file('table.csv', ['source,target', ...lines].join('\n'));
  const split = (out, ...args) => run(splitCommand(), [data, table, '--out', out, ...args]);

  test('pools corpora into three files that the readers take', async () => {
    expect(await split(file('pooled'))).toMatch(/train.jsonl: 14 rows\n.*valid.jsonl: 2 rows\n.*test.jsonl: 4 rows/);
    expect(await readCorpus(file('pooled/test.jsonl'))).toHaveLength(4);
  });

  test('writes nothing if one of its files is there, unless forced', async () => {
    const mine = file('test.jsonl', 'mine');
    await expect(split(file('.'))).rejects.toThrow(/test.jsonl already exists/);
    expect([readFileSync(mine, 'utf8'), existsSync(file('train.jsonl'))]).toEqual(['mine', false]);
    await split(file('.'), '--force');
    expect(await readCorpus(mine)).toHaveLength(4);
  });

  test('refuses a file as the folder', async () => {
    await expect(split(table)).rejects.toThrow(/is not a folder/);
  });
});
