// What is run at each size: the rows of the table, and the options that `train` gets for each.

import type { TrainOptions } from '../../src/training/index.ts';

/** `dual-penalised` is the control with the second stage's penalty on copying. */
export type Method = 'supervised' | 'dual' | 'dual-continued' | 'dual-penalised' | 'semi' | 'semi-no-prior';

export interface Setting {
  /** A folder of the data. */
  corpus: string;
  start: 'scratch-plain' | 'scratch' | 'pretrained';
  /** The first pairs of `train`. */
  labelled: number;
  /** The first sources of `train`, which include the labelled ones; or every sentence of the rows that are left. */
  unlabelled: number | 'rest';
  method: Method;
}

type Recipe = Omit<TrainOptions, 'out'>;

export interface Size {
  seeds: number[];
  settings: Setting[];
  validRows(setting: Setting): number;
  /** For both stages. */
  common(setting: Setting): Recipe;
  firstStage(setting: Setting): Recipe;
  /** For the second stage, and for its control. */
  furtherSteps(setting: Setting): number;
  semi: Recipe;
}

export const pretrainedModel = 'google-t5/t5-small';
const tokenizer = 'google-bert/bert-base-uncased';

export const continuesDual = ({ method }: Setting): boolean => method !== 'supervised' && method !== 'dual';

function settingsOf(
  corpus: string,
  start: Setting['start'],
  labelled: number,
  runs: (Method | [Method, Setting['unlabelled']])[],
): Setting[] {
  return runs.map((run) => {
    const [method, unlabelled] = typeof run === 'string' ? [run, 0] : run;
    return { corpus, start, labelled, unlabelled, method };
  });
}

const controlled: Method[] = ['dual', 'dual-continued'];

const small: Size = {
  seeds: [1000],
  settings: [
    ...settingsOf('quora', 'scratch-plain', 20_000, ['supervised', ...controlled, ['semi', 100_000]]),
    ...settingsOf('quora', 'scratch', 20_000, [
      ...controlled,
      'dual-penalised',
      ['semi', 20_000],
      ['semi', 100_000],
      ['semi-no-prior', 100_000],
    ]),
    ...settingsOf('quora', 'scratch', 100_000, ['supervised', 'dual', ['semi-no-prior', 100_000]]),
    ...settingsOf('quora', 'pretrained', 1000, [...controlled, ['semi', 100_000]]),
    ...settingsOf('quora', 'pretrained', 20_000, [...controlled, ['semi', 100_000]]),
    ...settingsOf('mscoco', 'scratch', 5000, [...controlled, ['semi', 'rest']]),
  ],
  validRows: ({ start }) => (start === 'pretrained' ? 500 : 2000),
  common: ({ start, labelled }) =>
    start === 'pretrained'
      ? { batchSize: 64, learningRate: 5e-4 }
      : // With all the pairs, so small a network has little room to overfit.
        { batchSize: 64, learningRate: 1.4e-3, ...(labelled === 100_000 && { dropout: 0, weightDecay: 0.1 }) },
  firstStage: ({ start, labelled }) => ({
    validateEvery: 1e6,
    ...(start === 'pretrained'
      ? { epochs: labelled > 1000 ? 2 : 4 }
      : {
          tokenizer,
          width: 192,
          vocabulary: 3000,
          plain: start === 'scratch-plain',
          epochs: labelled > 20_000 ? 5 : start === 'scratch' ? 12 : 10,
        }),
  }),
  // What two cores can afford. A step reads 64 texts, so none of these gets through 100,000.
  furtherSteps: ({ start, labelled }) =>
    start === 'pretrained' ? 48 : start === 'scratch' && labelled === 20_000 ? 1200 : 400,
  semi: { priorEpochs: 1, copyPenalty: 1 },
};

/** Tables 1 and 2, then 3 and 4, then 5 and 6, whose splits differ. */
function paperSettings(corpus: string, all: number): Setting[] {
  const withAllLabels = (name: string, rows: number): Setting[] =>
    settingsOf(name, 'scratch-plain', rows, ['supervised', ...controlled, ['semi', rows], ['semi-no-prior', rows]]);
  return [
    ...[20_000, 50_000].flatMap((labelled) =>
      settingsOf(corpus, 'scratch-plain', labelled, [...controlled, ['semi', labelled], ['semi', all]]),
    ),
    ...withAllLabels(corpus, all),
    ...withAllLabels(`${corpus}-complement`, 100_000),
  ];
}

const paper: Size = {
  seeds: [1000, 2000, 3000],
  settings: [...paperSettings('quora', 100_000), ...paperSettings('mscoco', 93_000)],
  validRows: () => Number.POSITIVE_INFINITY,
  common: ({ corpus }) => ({
    batchSize: 512,
    learningRate: corpus.startsWith('quora') ? 2e-4 : 1e-4,
    schedule: 'constant',
    warmup: 0,
  }),
  firstStage: () => ({ tokenizer, width: 512, vocabulary: 30_522, plain: true, epochs: 30 }),
  // Ten passes over the raw text. A control takes as many steps as the longest run that it is set against.
  furtherSteps: ({ unlabelled }) => Math.ceil((10 * (Number(unlabelled) || 100_000)) / 512),
  semi: { priorEpochs: 30, copyPenalty: 0, relabelEvery: 1 },
};

export const sizes: Record<string, Size> = { small, paper };
