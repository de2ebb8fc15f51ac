import type { Dropout } from '../engine/dropout.ts';
import { type NetworkConfig, networkOf } from './architectures.ts';
import { type CriticConfig, CriticNetwork } from './critic.ts';
import type { Network, WeightSpec, Weights } from './network.ts';
import { weightSpecs } from './weight-arrays.ts';
import { FedWeights } from './weights.ts';

/** A kind of network, for code that trains or checks any kind. */
export interface Family<Config, Net> {
  network(config: Config, weights: Weights, dropout?: Dropout): Net;
  specs(config: Config): WeightSpec[];
}

export const generators: Family<NetworkConfig, Network> = { network: networkOf, specs: weightSpecs };

export const critics: Family<CriticConfig, CriticNetwork> = {
  network: (config, weights) => new CriticNetwork(config, weights),
  specs(config) {
    const weights = new FedWeights('fp32');
    new CriticNetwork(config, weights).logits();
    return [...weights.trained.values()].map(({ spec }) => spec);
  },
};
