import { steeringPrefix } from '../networks/network.ts';
import type { SteeringConfig } from '../networks/steering.ts';
import { initialWeights, weightSpecs } from '../networks/weight-arrays.ts';
import type { StoredModel } from './stored-model.ts';

/** The same model with the weights that let it be steered. Any that steered it in another way are replaced. */
export function steerable(model: StoredModel, steering: SteeringConfig, seed: number): StoredModel {
  const { network } = model.config;
  if (JSON.stringify(network.steering) === JSON.stringify(steering)) return model;
  const config = { ...model.config, network: { ...network, steering } };
  const own = weightSpecs(config.network).filter(({ name }) => name.startsWith(steeringPrefix));
  const others = Object.entries(model.weights).filter(([name]) => !name.startsWith(steeringPrefix));
  return { ...model, config, weights: { ...Object.fromEntries(others), ...initialWeights(own, seed) } };
}
