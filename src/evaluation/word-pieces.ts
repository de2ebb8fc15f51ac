import { Tokenizer } from '@huggingface/tokenizers';
import { InputError } from '../errors.ts';
import { readJson } from '../files.ts';
import { type Tokenise, wordByWord } from '../metrics/tokens.ts';

/** BERT's word pieces, from a tokenizer.json. */
export async function loadWordPieces(path: string): Promise<Tokenise> {
  const definition = (await readJson(path)) as { model?: { continuing_subword_prefix?: string } } | null;
  if (definition?.model?.continuing_subword_prefix !== '##') {
    throw new InputError(`${path} is not the tokenizer.json of a WordPiece model such as bert-base-uncased.`);
  }
  const tokenizer = new Tokenizer(definition, {});
  return wordByWord((word) => tokenizer.tokenize(word, { add_special_tokens: false }));
}
