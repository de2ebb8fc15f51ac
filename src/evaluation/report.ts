import type { Bootstrap } from '../metrics/bootstrap.ts';
import type { Comparison } from './compare.ts';
import type { Evaluation } from './evaluate.ts';
import type { ScoreName } from './groups.ts';

const TITLES: Record<ScoreName, string> = {
  bleu1: 'BLEU-1',
  bleu2: 'BLEU-2',
  bleu3: 'BLEU-3',
  bleu4: 'BLEU-4',
  selfBleu: 'self-BLEU',
  iBleu: 'i-BLEU',
  rouge1: 'ROUGE-1',
  rouge2: 'ROUGE-2',
  rougeL: 'ROUGE-L',
  meteor: 'METEOR',
  embeddingAverage: 'Embedding Average',
  embeddingExtrema: 'Embedding Extrema',
  embeddingGreedy: 'Embedding Greedy',
  dist1: 'Dist-1',
  dist2: 'Dist-2',
  dist3: 'Dist-3',
  dist1PerSource: 'Dist-1 per source',
  dist2PerSource: 'Dist-2 per source',
  dist3PerSource: 'Dist-3 per source',
  mBleu: 'mBLEU',
  templateSimilarity: 'Template similarity',
};

function line(name: ScoreName, value: number, remark = ''): string {
  return `${TITLES[name].padEnd(20)}${value.toFixed(2).padStart(7)}${remark && `  ${remark}`}`;
}

function formatP(p: number): string {
  return p < 1e-12 ? 'p < 1e-12' : `p = ${p.toPrecision(2)}`;
}

function bootstrapLine(name: ScoreName, { difference, interval: [low, high], p }: Bootstrap): string {
  return line(name, difference, `${formatP(p)} (bootstrap), 95% interval ${low.toFixed(2)} to ${high.toFixed(2)}`);
}

function comparisonLines({ bleu4, iBleu, rougeL }: Comparison): string[] {
  return [
    '',
    'Difference from the second system',
    bootstrapLine('bleu4', bleu4),
    bootstrapLine('iBleu', iBleu),
    line('rougeL', rougeL.difference, `${formatP(rougeL.p)} (Wilcoxon)`),
  ];
}

/** An evaluation as a table for people to read. */
export function formatReport(evaluation: Evaluation): string {
  const { comparison, rows, signature } = evaluation;
  const scores = (Object.keys(TITLES) as ScoreName[]).flatMap((name) => {
    const score = evaluation[name];
    return score === undefined ? [] : [line(name, score)];
  });
  return [
    ...scores,
    ...(comparison ? comparisonLines(comparison) : []),
    '',
    `Rows: ${rows}`,
    `Signature: ${signature}`,
  ].join('\n');
}
