// The rows of the table: what each method trains, and how its eight outputs are made.

import type { TrainOptions } from '../../src/training/index.ts';

export type Recipe = Omit<TrainOptions, 'out'>;

interface Trained {
  recipe: Recipe;
  strategy: 'beam' | 'diverse';
  /** It takes that method's steps, since only their second stages differ. */
  stepsOf?: string;
}

/** A method either trains a model, or decodes another's with z taken from the reference. */
export type Method = Trained | { referenceFed: string };

const gru: Recipe = { architecture: 'gru' };
const ours: Recipe = { ...gru, method: 'diversify' };
const sets = (recipe: Recipe, stepsOf?: string): Method => ({ recipe, strategy: 'diverse', stepsOf });

const table: Record<string, Method> = {
  seq2seq: { recipe: { ...gru, method: 'supervised' }, strategy: 'beam' },
  'seq2seq-history': sets({ ...gru, method: 'supervised', history: true }),
  vae: sets({ ...gru, method: 'vae' }),
  'vae-history': sets({ ...gru, method: 'vae', history: true }),
  'ours-pos': sets({ ...ours, negatives: false }),
  'ours-all': sets(ours),
  'beam-transformer': { recipe: { method: 'supervised' }, strategy: 'beam' },
  'ours-all-transformer': sets({ method: 'diversify' }),
};

const ablations: Record<string, Method> = {
  'ours-no-guide': sets({ ...ours, guide: false }),
  'ours-no-history': sets({ ...ours, history: false }, 'ours-all'),
  'ours-no-coverage': sets({ ...ours, coverageWeight: 0 }, 'ours-all'),
  'ours-no-adversarial': sets({ ...ours, adversarialWeight: 0 }, 'ours-all'),
  'ours-no-penalty': sets({ ...ours, copyPenalty: 0 }),
};

export const methods: Record<string, Method> = { ...table, ...ablations, 'vae-reference-fed': { referenceFed: 'vae' } };
export const tableMethods: string[] = Object.keys(table);
export const corpora = ['quora', 'mscoco', 'msrp', 'snli', 'wikipedia'];
export const union = 'union';

/** Their targets say less than their sources, so a pair turned round would teach a model to add facts. */
export const oneWayCorpora = ['snli', 'wikipedia', union];

export const common: Recipe = {
  from: 'scratch',
  tokenizer: 'google-bert/bert-base-uncased',
  width: 192,
  batchSize: 64,
  learningRate: 1.4e-3,
  validateEvery: 1000,
};

export const nameOf = (corpus: string, method: string): string => `${corpus}_${method}`;

export const everyRun: string[] = [...corpora, union].flatMap((corpus) =>
  Object.keys(methods).map((method) => nameOf(corpus, method)),
);

/** The runs that are made unless others are asked for. */
export const usualRuns: string[] = [
  ...['quora', 'mscoco'].flatMap((corpus) => tableMethods.map((method) => nameOf(corpus, method))),
  ...Object.keys(ablations).map((method) => nameOf('quora', method)),
  nameOf('mscoco', 'vae-reference-fed'),
  ...['vae', 'ours-all'].map((method) => nameOf(union, method)),
];
