// ROUGE (Lin 2004): F1 for one output and one reference, from 0 to 1.
import { clippedMatches, ngramsOf } from './ngrams.ts';
import type { Tokens } from './tokens.ts';

export interface Rouge {
  rouge1: number;
  rouge2: number;
  rougeL: number;
}

function f1(matches: number, [output, reference]: number[][]): number {
  if (matches === 0) return 0;
  const precision = matches / output.length;
  const recall = matches / reference.length;
  return (2 * precision * recall) / (precision + recall);
}

function longestCommonSubsequence([output, reference]: number[][]): number {
  const lengths: number[] = new Array(reference.length + 1).fill(0);
  for (const word of output) {
    let diagonal = 0;
    for (let column = 1; column <= reference.length; column++) {
      const above = lengths[column];
      lengths[column] = word === reference[column - 1] ? diagonal + 1 : Math.max(above, lengths[column - 1]);
      diagonal = above;
    }
  }
  return lengths[reference.length];
}

export function rouge(output: Tokens, reference: Tokens): Rouge {
  const [words, bigrams] = ngramsOf([output, reference], 2);
  return {
    rouge1: f1(clippedMatches(words), words.sentences),
    rouge2: f1(clippedMatches(bigrams), bigrams.sentences),
    rougeL: f1(longestCommonSubsequence(words.sentences), words.sentences),
  };
}
