import type { RuntimeOptions } from '../engine/runtime.ts';
import type { Precision } from '../networks/weights.ts';
import type { GuideRequest } from '../text/guide.ts';

export interface LoadOptions extends RuntimeOptions {
  /** A model folder or a Hugging Face id. Default: the embedded model. */
  model?: string;
  /** Of the matrix products. Default: `int8` on the CPU, `fp32` on a GPU. */
  precision?: Precision;
}

export interface ScoreOptions {
  /** Strings that, where the source has them, every paraphrase has too, exactly and as often. */
  keep?: readonly string[];
  /** The least `meaning` that a paraphrase may have. Default: 0.65, or 0.25 in a language other than English. */
  minMeaning?: number;
}

export interface ParaphraseOptions extends GuideRequest, ScoreOptions {
  /** How many paraphrases to return, up to 50. Default: 5. */
  n?: number;
  /** The same seed gives the same result. Default: 0. */
  seed?: number;
  /** Adds `rejected` to the result. */
  explain?: boolean;
}

/** A text, with strings to keep besides those of the options if it has any. */
export type Input = string | { text: string; keep?: readonly string[] };

export interface Paraphrase {
  text: string;
  /** 0..1: how likely it is to mean what the source does. */
  meaning: number;
  /** 0..1: the share of words that would have to be edited to get the source back. */
  novelty: number;
}

export interface Result {
  source: string;
  /** Best first. */
  paraphrases: Paraphrase[];
  /** Why there are fewer than `n`, or why a sentence was kept as it is. */
  shortfall?: string;
  /** With `explain`: the candidates that failed a check, sentence by sentence. */
  rejected?: Rejection[];
}

export interface Rejection {
  text: string;
  reason: string;
}

export interface Score extends Omit<Paraphrase, 'text'> {
  /** Whether it passes the checks that `paraphrase` makes. */
  accepted: boolean;
  /** Why not. */
  reason?: string;
}

/** `syntax` and `words` steer the `diverse` strategy. */
export interface GenerateOptions extends GuideRequest {
  /** `diverse` is for models trained with `diversify`, `vae` or history. Default: `greedy`. */
  strategy?: 'greedy' | 'beam' | 'sample' | 'diverse';
  /** Outputs for each text. Default: 1. */
  n?: number;
  /**
   * For `beam`, at least `n`. Default: 8, or `n` if that is more.
   * For `diverse`, of each output. Default: 10, or `n` if that is more and the model has no guide.
   */
  beams?: number;
  /** For `sample` and `diverse`. Default: 0. */
  seed?: number;
  /** For `sample`. Default: 1. */
  temperature?: number;
  /** For `sample`: draws come from this many likeliest tokens. Default: 50. */
  topK?: number;
}
