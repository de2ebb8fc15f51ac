// Maximum likelihood in one direction, by teacher forcing: −ln p(t | s).

import { ints } from '../engine/array.ts';
import { crossEntropy } from '../engine/normalise.ts';
import { mean } from '../engine/reduce.ts';
import { input } from '../engine/tensor.ts';
import { sequenceFeeds, sequenceInputs } from '../networks/sequences.ts';
import { type Likelihood, prefixOf } from './objective.ts';

export const supervised: Likelihood = {
  losses(network) {
    const prefixes = sequenceInputs('target');
    const { logits } = network.decode(network.encode(sequenceInputs('source')), prefixes);
    return crossEntropy(logits, input('labels', prefixes.ids.shape, 'int32'));
  },

  loss: (network) => mean(supervised.losses(network)),

  feeds: (pairs, startToken) => ({
    ...sequenceFeeds(
      'source',
      pairs.map(({ source }) => source),
    ),
    ...sequenceFeeds(
      'target',
      pairs.map(({ target, isNearCopy }) => prefixOf(target, startToken, isNearCopy)),
    ),
    labels: ints(pairs.flatMap(({ target }) => target)),
  }),
};
