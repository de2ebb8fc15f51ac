import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { jsonLines, scratchFiles } from '../../test/scratch-files.ts';
import { InputError } from '../errors.ts';
import { readCorpus } from './corpus.ts';
import { readPairs } from './pairs.ts';

const file = scratchFiles();
const source = 'Order the "large, blue" tarp';
const target = 'Get the big tarp';
const quoted = (text) => `"${text.replaceAll('"', '""')}"`;

test.each([
  ['pairs.jsonl', jsonLines([{ source, target }])],
  ['pairs.jsonl.gz', gzipSync(`\n${jsonLines([{ Source: source, TARGET: target, id: 7 }])}\n`)],
  ['unnamed', jsonLines([{ source, references: [target] }])],
  ['pairs.json', JSON.stringify([{ source, target, label: true }], null, 2)],
  ['pairs.csv', `source,target\n${quoted(source)},${target}`],
  ['excel.csv', `\ufeffMy pairs;;\r\n;;\r\nTarget ;SOURCE;\r\n;;\r\n${target};${quoted(source)};\r\n`],
  ['typed.csv', `source, paraphrase, label\n ${quoted(source)} , ${target} , 1.0\n`],
  ['pasted.tsv', `source\ttarget\tis_paraphrase\n${source}\t${target.replace(' ', '\u00a0')}\t1E+00`],
  ['typed.tsv', `source\ttarget\n${source}\t${target}\n`],
  [
    'quora.tsv',
    `id\tquestion1\tquestion2\tis_duplicate\n0\t${quoted(source)}\t${target}\t1\n1\tWhy?\t\t0\n2\tWhy?\tHow?\t0\n`,
  ],
  ['kaggle.csv.gz', gzipSync(`"id","question1","question2","is_duplicate"\n"0",${quoted(source)},"${target}","1"\n`)],
  [
    'snli.jsonl',
    jsonLines(
      ['entailment', '-', 'neutral'].map((gold_label) => ({ gold_label, sentence1: source, sentence2: target })),
    ),
  ],
])('reads %s', async (name, content) => {
  expect(await readPairs(file(name, content))).toEqual([{ source, target }]);
});

test("MSRP's quotation marks are text, even when one is never closed", async () => {
  const text =
    'Quality\t#1 ID\t#2 ID\t#1 String\t#2 String\n1\t1\t2\t"Go now.\t"Go," she said.\n0\t3\t4\tNo."\t"Yes"\n';
  expect(await readCorpus(file('msrp.txt', text))).toEqual([
    { source: '"Go now.', target: '"Go," she said.', label: 1 },
    { source: 'No."', target: '"Yes"', label: 0 },
  ]);
});

test('COCO captions are grouped by image, and a group gives as many pairs as it has sentences', async () => {
  const annotations = [
    [1, 'A '],
    [2, 'Alone'],
    [1, 'B\n'],
    [1, 'C'],
  ].map(([image_id, caption]) => ({ image_id, caption }));
  const path = file('captions.json', JSON.stringify({ images: [], annotations }));
  expect(await readCorpus(path)).toEqual([{ sentences: ['A', 'B', 'C'] }]);
  expect((await readPairs(path)).map((pair) => pair.source + pair.target)).toEqual(['AB', 'BC', 'CA']);
});

test('either aligned Wikipedia file gives the pairs that differ', async () => {
  const normal = file('normal.aligned', 'Goat\t0\tGoats browse .\nGoat\t1\tSame .\n');
  const simple = file('simple.aligned', 'Goat\t0\tGoats eat leaves .\nGoat\t1\tSame .\n');
  for (const path of [normal, simple])
    expect(await readPairs(path)).toEqual([{ source: 'Goats browse .', target: 'Goats eat leaves .' }]);
  file('simple.aligned', 'Goat\t0\tGoats eat leaves .\n');
  await expect(readPairs(normal)).rejects.toThrow(/has 2 sentences, but .* has 1/);
});

test('any text survives as a quoted cell', async () => {
  const text = fc.string({ unit: fc.constantFrom(...'a ,;"\t\né') }).map((middle) => `"${middle}"`);
  const pairs = fc.array(fc.record({ source: text, target: text }), { minLength: 1 });
  await fc.assert(
    fc.property(pairs, fc.constantFrom(',', ';', '\t'), async (pairs, delimiter) => {
      const rows = [{ source: 'source', target: 'target' }, ...pairs].map((pair) =>
        [pair.source, pair.target].map(quoted).join(delimiter),
      );
      expect(await readPairs(file('any.csv', rows.join('\r\n')))).toEqual(pairs);
    }),
    { seed: 1, numRuns: 60 },
  );
});

describe('a bad file gets a one-line error', () => {
  test.each([
    ['empty.jsonl', '\n', /is empty/],
    ['header.csv', 'source,target\n', /is empty/],
    ['negatives.csv', 'source,target,label\na,b,0\n', /no paraphrase pairs/],
    ['headless.tsv', 'a\tb\n', /needs a header row/],
    ['broken.jsonl', '\n{"source":"a","target":"b"}\n{"source":', /line 3: .*not valid JSON/],
    ['list.jsonl', '["a","b"]', /line 1: .*object/],
    ['half.jsonl', '{"source":"a"}', /line 1: the target is missing/],
    ['number.jsonl', '{"source":1,"target":"b"}', /line 1: the source must be text/],
    ['group.jsonl', '{"sentences":"a"}', /line 1: "sentences" must be a list/],
    ['unlike.jsonl', '{"sentences":["a","b"],"label":0}', /line 1: only a source and a target/],
    ['lines.json', '{"source":"a","target":"b"}\n{"source":"a","target":"b"}', /name it .jsonl/],
    ['other.json', '{"rows":[]}', /neither a list of rows nor COCO/],
    ['blank.csv', 'Title\nsource,target\n"a\nb",c\n\nd,\n', /line 6: the target is empty/],
    ['comma.csv', 'source,target\nYes, please,Sure\n', /line 2: the row has 3 cells/],
    ['score.csv', 'source,target,label\na,b,4.5\n', /line 2: the label is "4.5"/],
    ['twice.csv', 'source,target,paraphrase\na,b,c\n', /more than one field gives the target/],
    ['open.csv', 'source,target\na,b\n"c,d\ne,f\n', /line 3: .*does not end with one/],
    ['runaway.tsv', 'source\ttarget\na\t"b\nc\t"d" e\n', /line 2: .*does not end with one/],
  ])('%s', async (name, content, message) => {
    const error = await readPairs(file(name, content)).catch((error) => error);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
    expect(error.message).not.toContain('\n');
  });
});
