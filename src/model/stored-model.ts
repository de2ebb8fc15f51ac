import type { Arrays } from '../engine/array.ts';
import type { NetworkConfig } from '../networks/architectures.ts';
import type { TokeniserJson } from '../text/tokeniser.ts';

export interface ModelConfig {
  network: NetworkConfig;
  /** What the decoder reads first, and what closes every text. */
  startToken: number;
  endToken: number;
  /** Whether its sources may be followed by an earlier output, as in Park et al.'s history baselines. */
  readsHistory?: boolean;
}

/** All that a model folder holds. */
export interface StoredModel {
  config: ModelConfig;
  weights: Arrays;
  tokeniser: TokeniserJson;
}
