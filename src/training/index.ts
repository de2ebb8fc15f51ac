export type { Pair } from '../formats/pairs.ts';
export { quantise } from '../model/quantise.ts';
export type { StageName, Validation } from './history.ts';
export type { Progress } from './loop.ts';
export { type TrainOptions, type TrainResult, train } from './train.ts';
