// The figures of one row of a test set, from which both the corpus scores and the significance tests are made.
import { highest, mean } from '../metrics/arithmetic.ts';
import { bleuStatistics } from '../metrics/bleu.ts';
import { type Rouge, rouge } from '../metrics/rouge.ts';
import type { Tokenise, Tokens } from '../metrics/tokens.ts';
import type { Protocol } from './protocols.ts';
import type { Segment } from './segments.ts';

/** Reduces each named score on its own. */
export function combine<Name extends string>(
  scores: readonly Record<Name, number>[],
  reduce: (values: number[]) => number,
): Record<Name, number> {
  if (scores.length === 1) return scores[0];
  const combined = { ...scores[0] };
  for (const name in combined) combined[name] = reduce(scores.map((score) => score[name])) as never;
  return combined;
}

/** Scores each output by its best reference, then takes the mean of the outputs: never the best of them. */
export function scoreRow<Name extends string>(
  { references, outputs }: Segment,
  tokenise: Tokenise,
  score: (output: Tokens, reference: Tokens) => Record<Name, number>,
): Record<Name, number> {
  const referenceTokens = references.map(tokenise);
  const best = (output: Tokens): Record<Name, number> =>
    combine(
      referenceTokens.map((reference) => score(output, reference)),
      highest,
    );
  return combine(outputs.map(tokenise).map(best), mean);
}

export function rougeOfRow(segment: Segment, { rouge: { tokenise, references } }: Protocol): Rouge {
  return scoreRow(
    references === 'first' ? { ...segment, references: [segment.references[0]] } : segment,
    tokenise,
    rouge,
  );
}

/** BLEU's statistics for a row's outputs, end to end: against its references, and against its source. */
export function bleuOfRow(segment: Segment, { bleu: { tokenise, variant } }: Protocol): [number[], number[]] {
  const source = [tokenise(segment.source)];
  const references = segment.references.map(tokenise);
  const againstReferences: number[] = [];
  const againstSource: number[] = [];
  for (const output of segment.outputs.map(tokenise)) {
    againstReferences.push(...bleuStatistics(output, references, variant));
    againstSource.push(...bleuStatistics(output, source, variant));
  }
  return [againstReferences, againstSource];
}
