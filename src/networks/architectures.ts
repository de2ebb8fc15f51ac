import type { Dropout } from '../engine/dropout.ts';
import { Gru, type GruConfig, gruOfWidth } from './gru.ts';
import type { Network, Weights } from './network.ts';
import { Transformer } from './transformer.ts';
import { type TransformerConfig, transformerOfWidth } from './transformer-config.ts';

export type NetworkConfig = TransformerConfig | GruConfig;
export type Architecture = NetworkConfig['architecture'];

export const configOfWidth: Record<Architecture, (width: number, vocabulary: number, copy: boolean) => NetworkConfig> =
  {
    transformer: transformerOfWidth,
    gru: gruOfWidth,
  };

export function networkOf(config: NetworkConfig, weights: Weights, dropout?: Dropout): Network {
  return config.architecture === 'gru' ? new Gru(config, weights, dropout) : new Transformer(config, weights, dropout);
}

/** VSAR's prior for a network: a language model as wide as it, as in the paper, or a small one beside a pretrained T5. */
export function priorOf(config: NetworkConfig): TransformerConfig {
  const width = config.architecture === 'transformer' && config.style === 't5' ? 128 : config.width;
  return { ...transformerOfWidth(width, config.vocabulary), embeddings: 'tied', encoderLayers: 0 };
}
