import { mean, sumVectors } from '../../src/metrics/arithmetic.ts';
import { bleu, bleuStatistics } from '../../src/metrics/bleu.ts';
import { tokens13a } from '../../src/metrics/tokens.ts';
import { rounded } from '../figures.ts';
import type { Quality } from './rows.ts';

const tolerance = 0.3;

type Texts = readonly string[];

/** The share of `outputs` that equal the text in their place in `others`. */
export function shareIdentical(outputs: Texts, others: Texts): number {
  return rounded(mean(outputs.map((output, index) => Number(output === others[index]))));
}

export function decodingQuality(
  { ours, theirs, fp32 }: Record<'ours' | 'theirs' | 'fp32', Texts>,
  references: Texts,
): Quality {
  const bleuOf = (outputs: Texts): number => {
    const statistics = outputs.map((output, index) =>
      bleuStatistics(tokens13a(output), [tokens13a(references[index])], 'sacrebleu'),
    );
    return 100 * bleu(sumVectors(statistics), 4, 'sacrebleu');
  };
  const [oursBleu, fp32Bleu] = [bleuOf(ours), bleuOf(fp32)];
  return {
    check: `our BLEU on ${ours.length} sentences is within ${tolerance} of our BLEU in fp32`,
    passed: Math.abs(oursBleu - fp32Bleu) <= tolerance,
    oursBleu: rounded(oursBleu),
    fp32Bleu: rounded(fp32Bleu),
    theirsBleu: rounded(bleuOf(theirs)),
    oursSameAsFp32: shareIdentical(ours, fp32),
    theirsSameAsFp32: shareIdentical(theirs, fp32),
  };
}
