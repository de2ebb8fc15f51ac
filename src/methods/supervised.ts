// Maximum likelihood in one direction, by teacher forcing: −ln p(t | s).

import { ints } from '../engine/array.ts';
import { crossEntropy } from '../engine/normalise.ts';
import { input } from '../engine/tensor.ts';
import { sequenceFeeds, sequenceInputs } from '../networks/sequences.ts';
import type { Objective } from './objective.ts';

export const supervised: Objective = {
  losses(network) {
    const prefixes = sequenceInputs('target');
    const { logits } = network.decode(network.encode(sequenceInputs('source')), prefixes);
    return crossEntropy(logits, input('labels', prefixes.ids.shape, 'int32'));
  },

  feeds: (pairs, startToken) => ({
    ...sequenceFeeds(
      'source',
      pairs.map(({ source }) => source),
    ),
    ...sequenceFeeds(
      'target',
      pairs.map(({ target }) => [startToken, ...target.slice(0, -1)]),
    ),
    labels: ints(pairs.flatMap(({ target }) => target)),
  }),
};
