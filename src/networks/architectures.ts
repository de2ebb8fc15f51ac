import type { Dropout } from '../engine/dropout.ts';
import { Gru, type GruConfig, gruOfWidth } from './gru.ts';
import type { Network, Weights } from './network.ts';
import { Steered, type SteeredSizes, type SteeringConfig } from './steering.ts';
import { Transformer } from './transformer.ts';
import { type TransformerConfig, transformerOfWidth } from './transformer-config.ts';
import { FedWeights } from './weights.ts';

export type NetworkConfig = (TransformerConfig | GruConfig) & { steering?: SteeringConfig };
export type Architecture = NetworkConfig['architecture'];

export const configOfWidth: Record<Architecture, (width: number, vocabulary: number, copy: boolean) => NetworkConfig> =
  {
    transformer: transformerOfWidth,
    gru: gruOfWidth,
  };

const isT5 = (config: NetworkConfig): boolean => config.architecture === 'transformer' && config.style === 't5';

function steeringEntry(config: NetworkConfig): SteeredSizes['entry'] {
  // T5's embeddings are tens of times as large as the others'.
  return { width: (config.architecture === 'gru' ? 3 : 1) * config.width, scale: isT5(config) ? 32 : 1 };
}

export function networkOf(config: NetworkConfig, weights: Weights, dropout?: Dropout): Network {
  const network =
    config.architecture === 'gru' ? new Gru(config, weights, dropout) : new Transformer(config, weights, dropout);
  if (!config.steering) return network;
  return new Steered(network, config.steering, { ...config, entry: steeringEntry(config) }, weights);
}

/** For making a steered network's feeds, which needs its sizes but not its weights. */
export function steeredShapeOf(config: NetworkConfig): Steered {
  return networkOf(config, new FedWeights('fp32')) as Steered;
}

/** VSAR's prior for a network: a language model as wide as it, as in the paper, or a small one beside a pretrained T5. */
export function priorOf(config: NetworkConfig): TransformerConfig {
  const width = isT5(config) ? 128 : config.width;
  return { ...transformerOfWidth(width, config.vocabulary), embeddings: 'tied', encoderLayers: 0 };
}
