import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readJsonLines } from '../bench/json-lines.ts';
import type { Pair } from '../src/formats/pairs.ts';
import { wordsOf } from '../src/text/words.ts';

/** Sentences of these files measure the embedded weights, which never train on them. */
const benchmarks = [
  'quality/dev',
  'quality/test',
  'papers/quora/test-unseen',
  'papers/quora/test-unseen-negatives',
  'intents/banking77/test',
  'intents/hwu64/test',
  'judged/paws-test',
  'judged/stsb-test',
];

const keyOf = (text: string): string => wordsOf(text).join(' ');

/** Whether a pair shares no sentence with them. */
export function unmeasured(data: string): (pair: Pair) => boolean {
  const files = benchmarks.map((name) => join(data, `${name}.jsonl.gz`));
  for (const file of files)
    if (!existsSync(file)) console.error(`${file} is missing, so training may see its sentences.`);
  const values = files
    .filter(existsSync)
    .flatMap((file) => readJsonLines<object>(file))
    .flatMap((row) => Object.values(row).flat());
  const measured = new Set(values.filter((value) => typeof value === 'string').map(keyOf));
  return ({ source, target }) => !measured.has(keyOf(source)) && !measured.has(keyOf(target));
}
