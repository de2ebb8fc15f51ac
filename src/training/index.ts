export type { Pair } from '../formats/pairs.ts';
export { quantise } from '../model/quantise.ts';
export type { Progress } from './loop.ts';
export type { Validation } from './run-folder.ts';
export { type TrainOptions, type TrainResult, train } from './train.ts';
