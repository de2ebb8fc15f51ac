import type { Arrays } from '../engine/array.ts';
import type { TransformerConfig } from '../networks/transformer-config.ts';
import type { TokeniserJson } from '../text/tokeniser.ts';

export interface ModelConfig {
  network: TransformerConfig;
  /** What the decoder reads first, and what closes every text. */
  startToken: number;
  endToken: number;
}

/** All that a model folder holds. */
export interface StoredModel {
  config: ModelConfig;
  weights: Arrays;
  tokeniser: TokeniserJson;
}
