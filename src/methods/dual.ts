// Dual directional learning (DDL; Yu et al., equation 9): −ln p(t | s) − ln p(s | t), with one network for both directions and
// no tag to tell them apart. So it is the supervised loss over a batch that holds each pair both ways round.

import { type Likelihood, reversed } from './objective.ts';
import { supervised } from './supervised.ts';

export function bothWays(oneWay: Likelihood): Likelihood {
  return { ...oneWay, feeds: (pairs, startToken) => oneWay.feeds([...pairs, ...pairs.map(reversed)], startToken) };
}

export const dual: Likelihood = bothWays(supervised);
