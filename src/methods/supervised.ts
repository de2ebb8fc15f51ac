// Maximum likelihood in one direction, by teacher forcing: −ln p(t | s).

import { ints } from '../engine/array.ts';
import { crossEntropy } from '../engine/normalise.ts';
import { mean } from '../engine/reduce.ts';
import { input } from '../engine/tensor.ts';
import { sequenceFeeds, sequenceInputs } from '../networks/sequences.ts';
import { copyBias } from './copy-bias.ts';
import { type Likelihood, prefixOf } from './objective.ts';

/** `copyPenalty` is the bonus of copy-bias.ts. */
export function likelihood(copyPenalty?: number): Likelihood {
  const bias = copyBias('target', copyPenalty);
  const losses: Likelihood['losses'] = (network) => {
    const prefixes = sequenceInputs('target');
    const { logits } = network.decode(network.encode(sequenceInputs('source')), prefixes);
    return crossEntropy(bias.apply(logits), input('labels', prefixes.ids.shape, 'int32'));
  };
  return {
    losses,
    loss: (network) => mean(losses(network)),
    feeds: (pairs, startToken) => ({
      ...sequenceFeeds(
        'source',
        pairs.map(({ source }) => source),
      ),
      ...sequenceFeeds(
        'target',
        pairs.map(({ target }) => prefixOf(target, startToken)),
      ),
      ...bias.feeds(pairs),
      labels: ints(pairs.flatMap(({ target }) => target)),
    }),
  };
}

export const supervised: Likelihood = likelihood();
