import { InputError } from '../errors.ts';
import { readLines } from './lines.ts';

/** Twenty times the largest corpus in Yu et al., and days of work for a CPU. */
export const MAX_TEXTS = 2_000_000;
/** A longer line is taken for a paragraph. */
const LONGEST_TEXT = 300;
const STRUCTURED_NAME = /\.(csv|tsv|json|jsonl|ndjson|ya?ml)(\.gz)?$/i;

const segmenter = new Intl.Segmenter('en', { granularity: 'sentence' });

/** Raw text: a text on each line that is not blank, with paragraphs split into their sentences. */
export async function readTexts(path: string): Promise<string[]> {
  const notPlain = new InputError(`${path} has columns or fields. Raw text must be plain, with one text a line.`);
  if (STRUCTURED_NAME.test(path)) throw notPlain;
  const texts: string[] = [];
  for await (const untrimmed of readLines(path)) {
    const line = untrimmed.trim().replaceAll('\u00a0', ' ');
    if (texts.length === 0 && /^\{\s*"/.test(line)) throw notPlain;
    if (line.length > LONGEST_TEXT) for (const { segment } of segmenter.segment(line)) texts.push(segment.trim());
    else if (line !== '') texts.push(line);
    if (texts.length > MAX_TEXTS)
      throw new InputError(`${path} is over the limit of ${MAX_TEXTS.toLocaleString('en')} texts. Use a sample of it.`);
  }
  if (texts.length === 0) throw new InputError(`${path} is empty: it holds no text.`);
  return texts;
}
