import { basename } from 'node:path';
import { InputError } from '../errors.ts';
import type { BleuVariant } from '../metrics/bleu.ts';
import {
  lowerCase13a,
  stemmedAsciiWords,
  type Tokenise,
  tokens13a,
  wordByWord,
  wordsOfAnyScript,
} from '../metrics/tokens.ts';
import { type ProtocolName, YU_TOKENIZER } from './names.ts';

/** The choices that make one paper's BLEU and ROUGE differ from another's. */
export interface Protocol {
  bleu: { tokenise: Tokenise; variant: BleuVariant; signature: string };
  rouge: { tokenise: Tokenise; references: 'first' | 'best'; signature: string };
  maxReferences?: number;
}

const STANDARD: Protocol = {
  bleu: { tokenise: tokens13a, variant: 'sacrebleu', signature: 'sacrebleu,13a,mixed-case,exp-smoothing' },
  rouge: { tokenise: wordsOfAnyScript, references: 'best', signature: 'any-script,unstemmed,best-reference' },
};

const PARK: Protocol = {
  ...STANDARD,
  bleu: { tokenise: lowerCase13a, variant: 'sacrebleu', signature: 'sacrebleu,13a,lower-case,exp-smoothing' },
};

async function loadYu(tokenizerFile: string | undefined): Promise<Protocol> {
  const [{ loadWordPieces }, { modelFile }] = await Promise.all([
    import('./word-pieces.ts'),
    import('../model/hub.ts'),
  ]);
  const pieces = await loadWordPieces(tokenizerFile ?? (await modelFile(YU_TOKENIZER, 'tokenizer.json')));
  return {
    bleu: {
      tokenise: pieces,
      variant: 'nltk',
      signature: `nltk,word-pieces=${basename(tokenizerFile ?? YU_TOKENIZER)},unsmoothed`,
    },
    rouge: {
      tokenise: wordByWord((word) => stemmedAsciiWords(pieces(word).join(' ').replaceAll(' ##', ''))),
      references: 'first',
      signature: 'ascii,stemmed,first-reference',
    },
    maxReferences: 4,
  };
}

export async function loadProtocol(name: ProtocolName, tokenizerFile?: string): Promise<Protocol> {
  if (name === 'yu') return loadYu(tokenizerFile);
  if (tokenizerFile !== undefined) throw new InputError('Only the yu protocol takes a tokenizer.');
  return name === 'park' ? PARK : STANDARD;
}
