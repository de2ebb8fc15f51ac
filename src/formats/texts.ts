import { InputError } from '../errors.ts';
import { splitSentences } from '../text/sentences.ts';
import { withTextRows } from './text-rows.ts';

/** Twenty times the largest corpus in Yu et al., and days of work for a CPU. */
export const MAX_TEXTS = 2_000_000;
/** A longer text is taken for a paragraph. */
const LONGEST_TEXT = 300;
const DOCUMENT_NAME = /\.(json|ya?ml)(\.gz)?$/i;
const DOCUMENT_START = /^\[\s*(["{]|$)|^\{$/;

/** Raw text: the text of each line or row that has one, with paragraphs split into their sentences. */
export async function readTexts(path: string): Promise<string[]> {
  const isDocument = new InputError(`${path} looks like JSON or YAML. Give one text a line, a table or JSON Lines.`);
  if (DOCUMENT_NAME.test(path)) throw isDocument;
  const texts: string[] = [];
  for await (const { text } of withTextRows(
    path,
    {},
    'Keep one column of text, and name it "text".',
    ({ rows }) => rows,
  )) {
    if (texts.length === 0 && DOCUMENT_START.test(text)) throw isDocument;
    if (text.length > LONGEST_TEXT) for (const sentence of splitSentences(text)) texts.push(sentence.trim());
    else if (text !== '') texts.push(text);
    if (texts.length > MAX_TEXTS)
      throw new InputError(`${path} is over the limit of ${MAX_TEXTS.toLocaleString('en')} texts. Use a sample of it.`);
  }
  if (texts.length === 0) throw new InputError(`${path} is empty: it holds no text.`);
  return texts;
}
