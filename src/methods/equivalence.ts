// The critic's task, Park et al.'s Sem. Two texts mean the same when each entails the other:
//
//   p(same) = p(a entails b) · p(b entails a)

import { add, log, mul, sub } from '../engine/arithmetic.ts';
import { type Arrays, floats, ints } from '../engine/array.ts';
import { gather, split } from '../engine/layout.ts';
import { softmax } from '../engine/normalise.ts';
import { mean } from '../engine/reduce.ts';
import { input, type Tensor } from '../engine/tensor.ts';
import { type CriticNetwork, criticFeeds } from '../networks/critic.ts';
import { longest, padded } from '../networks/sequences.ts';
import type { Objective, TokenPair } from './objective.ts';

export interface JudgedPair extends TokenPair {
  /** 0..1: how likely the two are to mean the same. */
  label: number;
}

/** p(same), [pairs, 1]. */
export function sameMeaning(network: CriticNetwork): Tensor {
  const [, entails] = split(softmax(network.logits()), 1, [1, 1, 1]);
  const [forwards, backwards] = ['forwards', 'backwards'].map((rows) =>
    gather(entails, input(rows, ['pairs'], 'int32')),
  );
  return mul(forwards, backwards);
}

export function bothWaysFeeds(pairs: readonly TokenPair[], startToken: number): Arrays {
  const sequences = pairs.flatMap(({ source, target }) => [
    [startToken, ...source, ...target],
    [startToken, ...target, ...source],
  ]);
  return {
    ...criticFeeds(sequences, padded(longest(sequences))),
    forwards: ints(pairs.map((_, pair) => 2 * pair)),
    backwards: ints(pairs.map((_, pair) => 2 * pair + 1)),
  };
}

/** Keeps the logarithms finite. */
const margin = 1e-6;

export const equivalence: Objective<readonly JudgedPair[], CriticNetwork> = {
  loss(network) {
    const [same, labels] = [sameMeaning(network), input('labels', ['pairs', 1])];
    const [ofSame, ofDifferent] = [log(add(same, margin)), log(sub(1 + margin, same))];
    return mul(mean(add(mul(labels, ofSame), mul(sub(1, labels), ofDifferent))), -1);
  },
  feeds: (pairs, startToken) => ({
    ...bothWaysFeeds(pairs, startToken),
    labels: floats(
      pairs.map(({ label }) => label),
      [pairs.length, 1],
    ),
  }),
};
