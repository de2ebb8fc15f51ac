export { type AugmentPathOptions, augment } from './augment.ts';
export { augmentFile } from './in-memory.ts';
export type { AugmentOptions, Progress, Summary } from './types.ts';
