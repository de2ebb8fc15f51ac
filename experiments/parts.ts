import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Example, readExamples } from '../src/evaluation/index.ts';
import type { Pair } from '../src/formats/pairs.ts';
import { tidy } from '../src/text/style.ts';
import { plain } from '../src/text/words.ts';

export function fileOf(data: string, corpus: string, part: string): string | undefined {
  return ['jsonl', 'jsonl.gz'].map((ending) => join(data, corpus, `${part}.${ending}`)).find(existsSync);
}

export function neededFile(data: string, corpus: string, part: string): string {
  const file = fileOf(data, corpus, part);
  if (!file) throw new Error(`${join(data, corpus)} has no ${part}.jsonl. See docs/data.md for how to make it.`);
  return file;
}

export async function readPart(data: string, corpus: string, part: string): Promise<Example[]> {
  return readExamples(neededFile(data, corpus, part));
}

/** Some corpora put spaces around punctuation. */
const untokenised = (text: string): string =>
  plain(text)
    .replace(/ (?=[.,;:?!)%]|'s\b|n't\b)|(?<=\() /g, '')
    .replace(/`` | ''/g, '"');

/** As the pipeline gives a sentence to a model. */
export const restored = <Row extends Pair>(row: Row): Row => ({
  ...row,
  source: tidy(untokenised(row.source)),
  target: tidy(untokenised(row.target)),
});
