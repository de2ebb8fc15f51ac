import type { Arrays } from '../engine/array.ts';
import type { NetworkConfig } from '../networks/architectures.ts';
import type { CriticConfig } from '../networks/critic.ts';
import type { TokeniserJson } from '../text/tokeniser.ts';

export interface ModelConfig<Config = NetworkConfig> {
  network: Config;
  /** What the decoder reads first, and what closes every text. */
  startToken: number;
  endToken: number;
  /** Whether its sources may be followed by an earlier output, as in Park et al.'s history baselines. */
  readsHistory?: boolean;
  /** Whether it declines text that is not English, which it would only garble. */
  englishOnly?: boolean;
}

/** All that a model folder holds. */
export interface StoredModel<Config = NetworkConfig> {
  config: ModelConfig<Config>;
  weights: Arrays;
  tokeniser: TokeniserJson;
}

/** A line in log-odds, from the network's probability to the one that is reported (Platt 1999). */
export interface Calibration {
  slope: number;
  intercept: number;
}

export interface StoredCritic extends StoredModel<CriticConfig> {
  config: ModelConfig<CriticConfig> & {
    calibration: Calibration;
    /** The stems that a paraphrase may well replace, with spaces between. */
    replaceable?: string;
  };
}
