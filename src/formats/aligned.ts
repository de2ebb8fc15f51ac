import { InputError } from '../errors.ts';
import { lineError, readLines } from './lines.ts';
import type { Located } from './rows.ts';

export const ALIGNED_NAME = /(?:normal|simple)(\.aligned(?:\.gz)?)$/;

async function readSentences(path: string): Promise<string[]> {
  const sentences: string[] = [];
  let number = 0;
  for await (const line of readLines(path)) {
    number++;
    if (line.trim() === '') continue;
    const sentence = /^[^\t]*\t[^\t]*\t(.*)$/s.exec(line)?.[1];
    if (sentence === undefined) throw lineError(path, number, 'expected an article, a paragraph and a sentence.');
    sentences.push(sentence.trim());
  }
  return sentences;
}

/** Coster and Kauchak's Wikipedia corpus, given either of its two files. Sentences left unchanged are dropped. */
export async function* alignedRecords(path: string): AsyncGenerator<Located> {
  const [normalPath, simplePath] = ['normal$1', 'simple$1'].map((name) => path.replace(ALIGNED_NAME, name));
  const sources = await readSentences(normalPath);
  const targets = await readSentences(simplePath);
  if (sources.length !== targets.length) {
    throw new InputError(`${normalPath} has ${sources.length} sentences, but ${simplePath} has ${targets.length}.`);
  }
  for (const [index, source] of sources.entries()) {
    const target = targets[index];
    if (source !== target) yield { place: `sentence ${index + 1}`, fields: () => ({ source, target }) };
  }
}
