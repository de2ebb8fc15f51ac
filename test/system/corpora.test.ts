import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { readCorpus, splitCorpora } from '../../src/evaluation/index.ts';
import { sentencesOf } from '../../src/formats/rows.ts';

const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const shared = (name) => inRepository(`../shared/data/${name}`);

test.each([
  ['quora', 'quora/quora_duplicate_questions.tsv'],
  ['kaggle', 'reconstructed/kaggle_train.csv'],
  ['coco', 'mscoco/captions_val2017.json'],
  ['msrp', 'msrp/msr_paraphrase_train.txt'],
  ['msrp', 'msrp/msr_paraphrase_test.txt'],
  ['snli-json', 'snli/snli_1.0_dev.jsonl'],
  ['snli-text', 'snli/snli_1.0_dev.txt'],
  ['snli-text', 'reconstructed/snli_1.0_dev.txt'],
  ['wikipedia', 'reconstructed/normal.aligned'],
])("reads %s's %s as Python's standard library does", async (format, name) => {
  const path = shared(`publisher-formats/${name}`);
  const script = inRepository('test/system/corpora_reference.py');
  expect(await readCorpus(path)).toEqual(
    JSON.parse(execFileSync(inRepository('.peers/bin/python'), [script, format, path])),
  );
});

test("on Quora the default split shares no sentence, where Yu et al.'s shares many", async () => {
  const [pairs, negatives] = await Promise.all(
    ['train', 'train-negatives'].map((name) => readCorpus(shared(`papers/quora/${name}.jsonl.gz`))),
  );
  const leaked = ({ train, valid, test }) => {
    const seen = new Set([...train, ...valid].flatMap(sentencesOf));
    return test.filter((row) => sentencesOf(row).some((sentence) => seen.has(sentence))).length;
  };
  expect(leaked(splitCorpora([pairs], { procedure: 'yu' }))).toBeGreaterThan(10_000);
  const parts = splitCorpora([[...pairs, ...negatives]], { negatives: true });
  expect(leaked(parts)).toBe(0);
  expect([parts.train.length, parts.valid.length, parts.test.length]).toEqual([152_000, 8000, 40_000]);
});
