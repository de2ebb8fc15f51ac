import { existsSync } from 'node:fs';
import * as z from 'zod/mini';
import { InputError } from '../errors.ts';
import { mean } from '../metrics/arithmetic.ts';
import { checked, decimalBetween, oneOf, seedOption } from '../options.ts';
import { type Comparison, compare } from './compare.ts';
import { GROUPS, type ScoreName, type Scores, type Settings } from './groups.ts';
import { DEFAULT_ALPHA, METRIC_GROUPS, type MetricGroup, PROTOCOL_NAMES, type ProtocolName } from './names.ts';
import { loadProtocol } from './protocols.ts';
import { checkExamples, type Example, type Outputs, type Segment, segmentsOf } from './segments.ts';

export interface EvaluateOptions {
  protocol?: ProtocolName;
  /** By default all, with diversity only where there are several outputs. */
  metrics?: readonly MetricGroup[];
  /** i-BLEU's weight on the references, from 0 to 1. */
  alpha?: number;
  /** A local tokenizer.json for the yu protocol, which otherwise downloads bert-base-uncased's. */
  tokenizer?: string;
  /** A GloVe or word2vec text file. */
  vectors?: string;
  /** A second system's outputs, to test the difference for significance. */
  against?: Outputs;
  seed?: number;
}

/** Scores are out of 100. One that could not be computed is absent, and `notes` says why. */
export interface Evaluation extends Scores {
  rows: number;
  outputsPerSource: number;
  comparison?: Comparison;
  signature: string;
  notes: string[];
}

const CHOICES = z.partial(
  z.object({
    protocol: oneOf(PROTOCOL_NAMES),
    metrics: z.array(oneOf(METRIC_GROUPS)),
    alpha: decimalBetween(0, 1),
    seed: seedOption,
  }),
);

function countRange(counts: number[]): string {
  const sorted = [...new Set(counts)].sort((one, other) => one - other);
  return sorted.length === 1 ? `${sorted[0]}` : `${sorted[0]}-${sorted.at(-1)}`;
}

async function scoreAll(segments: Segment[], settings: Settings, options: EvaluateOptions): Promise<Evaluation> {
  const { protocol = 'default', metrics } = options;
  const outputCounts = segments.map(({ outputs }) => outputs.length);
  const outputsPerSource = mean(outputCounts);
  const isWanted = (group: MetricGroup): boolean =>
    metrics?.includes(group) ?? (group !== 'diversity' || outputsPerSource > 1 || protocol === 'park');
  const scores: Scores = {};
  const notes: string[] = [];
  const signature = [
    `protocol:${protocol}`,
    `references:${countRange(segments.map(({ references }) => references.length))}`,
    `outputs:${countRange(outputCounts)}`,
  ];
  for (const group of METRIC_GROUPS.filter(isWanted)) {
    const result = await GROUPS[group](segments, settings);
    if ('note' in result) {
      notes.push(result.note);
      continue;
    }
    for (const [metric, score] of Object.entries(result.scores)) scores[metric as ScoreName] = 100 * score;
    signature.push(`${group}:${result.signature}`);
  }
  return { ...scores, rows: segments.length, outputsPerSource, signature: signature.join('|'), notes };
}

/** Checks the data and options and loads the protocol, then scores any number of systems. */
export async function evaluator(
  examples: readonly Example[],
  options: EvaluateOptions = {},
): Promise<(outputs: Outputs) => Promise<Evaluation>> {
  checked(CHOICES, options);
  const { alpha = DEFAULT_ALPHA, vectors, against, seed = 0 } = options;
  checkExamples(examples);
  if (vectors !== undefined && !existsSync(vectors))
    throw new InputError(`Cannot read ${vectors}: there is no such file.`);
  const protocol = await loadProtocol(options.protocol ?? 'default', options.tokenizer);
  const settings = { protocol, alpha, vectors };
  const rival = against && segmentsOf(examples, against, protocol.maxReferences);
  return async (outputs) => {
    const segments = segmentsOf(examples, outputs, protocol.maxReferences);
    const evaluation = await scoreAll(segments, settings, options);
    if (!rival) return evaluation;
    const comparison = compare(segments, rival, settings, seed);
    return { ...evaluation, comparison, signature: `${evaluation.signature}|bootstrap:seed=${seed}` };
  };
}

export async function evaluate(
  examples: readonly Example[],
  outputs: Outputs,
  options?: EvaluateOptions,
): Promise<Evaluation> {
  return (await evaluator(examples, options))(outputs);
}
