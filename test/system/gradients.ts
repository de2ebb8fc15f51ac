import { gradients } from '../../src/engine/gradients.ts';
import { evaluate } from '../../src/engine/program.ts';
import { supervised } from '../../src/methods/supervised.ts';
import { networkOf } from '../../src/networks/architectures.ts';
import { sequenceInputs } from '../../src/networks/sequences.ts';
import { FedWeights } from '../../src/networks/weights.ts';
import { relativeError } from '../support.ts';

/** A model's logits for the pairs, and under each weight's name the gradient of their mean loss. */
export function logitsAndGradients({ config, weights: arrays }, pairs) {
  const weights = new FedWeights('fp32');
  const network = networkOf(config.network, weights);
  const loss = supervised.loss(network);
  const { logits } = network.decode(network.encode(sequenceInputs('source')), sequenceInputs('target'));
  const trained = [...weights.trained.values()];
  const slopes = gradients(
    loss,
    trained.map(({ tensor }) => tensor),
  );
  return evaluate(
    { logits, ...Object.fromEntries(trained.map(({ spec }, index) => [spec.name, slopes[index]])) },
    { ...arrays, ...supervised.feeds(pairs, config.startToken) },
  );
}

export function errorsAgainst(ours, theirs) {
  return Object.entries(ours).map(([name, { data }]) => [name, relativeError(data, theirs[name].data)]);
}
