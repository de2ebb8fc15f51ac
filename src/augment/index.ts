export { augmentFile } from './in-memory.ts';
export type { AugmentOptions, Progress, Summary } from './types.ts';
