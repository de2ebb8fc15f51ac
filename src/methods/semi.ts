// Semi-supervised learning (Yu et al., equations 10 and 11): DDL on pairs plus VSAR on raw text, through one network.

import { add } from '../engine/arithmetic.ts';
import { bothWays } from './dual.ts';
import type { Objective, TokenPair } from './objective.ts';
import { likelihood } from './supervised.ts';
import { type VsarBatch, type VsarOptions, vsar } from './vsar.ts';

export interface SemiBatch {
  pairs: readonly TokenPair[];
  raw: VsarBatch;
}

export function semi(options: VsarOptions): Objective<SemiBatch> {
  const [unsupervised, dual] = [vsar(options), bothWays(likelihood(options.copyPenalty))];
  return {
    loss: (network, rival) => add(unsupervised.loss(network, rival), dual.loss(network)),
    feeds: ({ pairs, raw }, startToken) => ({
      ...unsupervised.feeds(raw, startToken),
      ...dual.feeds(pairs, startToken),
    }),
  };
}
