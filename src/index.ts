export { InputError } from './errors.ts';
export { type Abortable, load, type Model } from './library.ts';
export type {
  GenerateOptions,
  Input,
  LoadOptions,
  Paraphrase,
  ParaphraseOptions,
  Rejection,
  Result,
  Score,
  ScoreOptions,
} from './paraphrase/types.ts';
