// What the command line needs to describe evaluation without loading it.

export const PROTOCOL_NAMES = ['default', 'yu', 'park'] as const;
export type ProtocolName = (typeof PROTOCOL_NAMES)[number];

export const METRIC_GROUPS = ['bleu', 'rouge', 'meteor', 'embedding', 'diversity'] as const;
export type MetricGroup = (typeof METRIC_GROUPS)[number];

export const BASELINES = ['copy', 'random'] as const;
export type Baseline = (typeof BASELINES)[number];

export const DECODINGS = ['greedy', 'beam', 'sample', 'diverse', 'paraphrase'] as const;
export type Decoding = (typeof DECODINGS)[number];

export const YU_TOKENIZER = 'google-bert/bert-base-uncased';
export const DEFAULT_ALPHA = 0.8;
export const PARK_OUTPUTS = 8;
export const PARK_BEAMS = 10;
