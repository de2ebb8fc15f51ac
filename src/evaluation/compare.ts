import { mean } from '../metrics/arithmetic.ts';
import { bleu, iBleu } from '../metrics/bleu.ts';
import { type Bootstrap, pairedBootstrap } from '../metrics/bootstrap.ts';
import { type Wilcoxon, wilcoxon } from '../metrics/wilcoxon.ts';
import type { Settings } from './groups.ts';
import { bleuOfRow, rougeOfRow } from './row-scores.ts';
import type { Segment } from './segments.ts';

/** Differences are the system's score less its rival's, in points out of 100. */
export interface Comparison {
  bleu4: Bootstrap;
  iBleu: Bootstrap;
  rougeL: Wilcoxon & { difference: number };
}

export function compare(system: Segment[], rival: Segment[], { protocol, alpha }: Settings, seed: number): Comparison {
  const bleu4 = (totals: number[]): number => 100 * bleu(totals, 4, protocol.bleu.variant);
  const [ours, theirs] = [system, rival].map((segments) => {
    const rows = segments.map((segment) => bleuOfRow(segment, protocol));
    return {
      bleu: rows.map(([references]) => references),
      // Interleaved, so that the two sets of statistics stay apart when rows of unequal length are summed.
      iBleu: rows.map(([references, source]) => references.flatMap((count, place) => [count, source[place]])),
      rougeL: segments.map((segment) => rougeOfRow(segment, protocol).rougeL),
    };
  });
  const iBleuOf = (totals: number[]): number => {
    const [references, source] = [0, 1].map((side) => totals.filter((_, place) => place % 2 === side));
    return iBleu(bleu4(references), bleu4(source), alpha);
  };
  return {
    bleu4: pairedBootstrap(ours.bleu, theirs.bleu, bleu4, seed),
    iBleu: pairedBootstrap(ours.iBleu, theirs.iBleu, iBleuOf, seed),
    rougeL: { difference: 100 * (mean(ours.rougeL) - mean(theirs.rougeL)), ...wilcoxon(ours.rougeL, theirs.rougeL) },
  };
}
