import type { ColumnOptions } from '../formats/columns.ts';
import type { ParaphraseOptions } from '../paraphrase/types.ts';

export interface AugmentOptions extends Omit<ParaphraseOptions, 'explain'>, ColumnOptions {
  /** The most to add for each example, from 0 to 50. Default: 5, or 50 with `target`. */
  n?: number;
  /** Tops each intent up to this many examples. */
  target?: number;
}

/** Counts the examples that go to the model. */
export interface Progress {
  done: number;
  total: number;
}

export interface Reporting {
  onProgress?(progress: Progress): void;
  /** Is told of resuming, and of waiting for workers or Redis. */
  onNotice?(notice: string): void;
}

export interface Summary {
  /** In the input. */
  examples: number;
  added: number;
  /** Examples that got fewer than `n` or, with `target`, intents that stay below it. */
  short: number;
  /** The first few of those. */
  shortfalls: { name: string; reason: string }[];
  /** Paraphrases that were left out, by cause. */
  dropped: { repeat: number; otherIntent: number; annotation: number; format: number };
}
