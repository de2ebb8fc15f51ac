import { InputError } from '../errors.ts';
import { splitSentences } from '../text/sentences.ts';
import { readLines } from './lines.ts';

/** Twenty times the largest corpus in Yu et al., and days of work for a CPU. */
export const MAX_TEXTS = 2_000_000;
/** A longer line is taken for a paragraph. */
const LONGEST_TEXT = 300;
const STRUCTURED_NAME = /\.(csv|tsv|json|jsonl|ndjson|ya?ml)(\.gz)?$/i;
const STRUCTURED_START = /^\{\s*"|^\[\s*(["{]|$)|\t/;

/** Raw text: a text on each line that is not blank, with paragraphs split into their sentences. */
export async function readTexts(path: string): Promise<string[]> {
  const notPlain = new InputError(
    `${path} looks like a table or JSON. Raw text must be a .txt file with one text a line.`,
  );
  if (STRUCTURED_NAME.test(path)) throw notPlain;
  const texts: string[] = [];
  for await (const untrimmed of readLines(path)) {
    const line = untrimmed.trim().replaceAll('\u00a0', ' ');
    if (texts.length === 0 && STRUCTURED_START.test(line)) throw notPlain;
    if (line.length > LONGEST_TEXT) for (const sentence of splitSentences(line)) texts.push(sentence.trim());
    else if (line !== '') texts.push(line);
    if (texts.length > MAX_TEXTS)
      throw new InputError(`${path} is over the limit of ${MAX_TEXTS.toLocaleString('en')} texts. Use a sample of it.`);
  }
  if (texts.length === 0) throw new InputError(`${path} is empty: it holds no text.`);
  return texts;
}
