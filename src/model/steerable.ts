import { InputError } from '../errors.ts';
import type { SteeringConfig } from '../networks/steering.ts';
import { initialWeights, weightSpecs } from '../networks/weight-arrays.ts';
import type { StoredModel } from './stored-model.ts';

/** The same model, writing as before, with the weights that let it be steered. */
export function steerable(model: StoredModel, steering: SteeringConfig, seed: number): StoredModel {
  const { network } = model.config;
  if (network.steering && JSON.stringify(network.steering) !== JSON.stringify(steering))
    throw new InputError('The starting model is steered in another way. Use the method and options that trained it.');
  const config = { ...model.config, network: { ...network, steering } };
  const added = weightSpecs(config.network).filter(({ name }) => !(name in model.weights));
  return { ...model, config, weights: { ...model.weights, ...initialWeights(added, seed) } };
}
