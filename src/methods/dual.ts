// Dual directional learning (DDL; Yu et al., equation 9): −ln p(t | s) − ln p(s | t), with one network for both directions and
// no tag to tell them apart. So it is the supervised loss over a batch that holds each pair both ways round.

import type { Likelihood } from './objective.ts';
import { supervised } from './supervised.ts';

export const dual: Likelihood = {
  ...supervised,

  feeds: (pairs, startToken) =>
    supervised.feeds(
      [...pairs, ...pairs.map((pair) => ({ ...pair, source: pair.target, target: pair.source }))],
      startToken,
    ),
};
