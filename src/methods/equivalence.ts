// The critic's task, Park et al.'s Sem. Two texts mean the same when each entails the other:
//
//   p(same) = p(a entails b) · p(b entails a)
//
// The same two readings also say whether each text is natural English.

import { add, log, mul, sigmoid, sub } from '../engine/arithmetic.ts';
import { type Arrays, floats, ints } from '../engine/array.ts';
import { concat, gather, split } from '../engine/layout.ts';
import { softmax } from '../engine/normalise.ts';
import { mean } from '../engine/reduce.ts';
import { input, type Tensor } from '../engine/tensor.ts';
import { type CriticNetwork, criticFeeds } from '../networks/critic.ts';
import { longest, padded } from '../networks/sequences.ts';
import { type Objective, reversed, type TokenPair } from './objective.ts';

export interface JudgedPair extends TokenPair {
  /** Whether the two mean the same, and whether each is natural. What is undefined is not learnt from. */
  labels: [same?: number, target?: number, source?: number];
}

/** For each sequence, that its first text entails its second, and that the second is natural. Both are [batch, 1]. */
export function readings(network: CriticNetwork): Record<'entails' | 'natural', Tensor> {
  const [inference, naturalness] = split(network.logits(), 1, [3, 1]);
  return { entails: split(softmax(inference), 1, [1, 1, 1])[1], natural: sigmoid(naturalness) };
}

export function readingFeeds(pairs: readonly TokenPair[], startToken: number): Arrays {
  const sequences = pairs.map(({ source, target }) => [startToken, ...source, ...target]);
  return criticFeeds(sequences, padded(longest(sequences)));
}

/** [pairs, 3] */
function opinions(network: CriticNetwork): Tensor {
  const { entails, natural } = readings(network);
  const bothWays = (values: Tensor): Tensor[] =>
    ['forwards', 'backwards'].map((rows) => gather(values, input(rows, ['pairs'], 'int32')));
  const [forwards, backwards] = bothWays(entails);
  return concat([mul(forwards, backwards), ...bothWays(natural)], 1);
}

/** Keeps the logarithms finite. */
const margin = 1e-6;

export const equivalence: Objective<readonly JudgedPair[], CriticNetwork> = {
  loss(network) {
    const [chances, labels, isKnown] = [
      opinions(network),
      input('labels', ['pairs', 3]),
      input('isKnown', ['pairs', 3]),
    ];
    const [ofYes, ofNo] = [log(add(chances, margin)), log(sub(1 + margin, chances))];
    return mul(mean(mul(add(mul(labels, ofYes), mul(sub(1, labels), ofNo)), isKnown)), -3);
  },
  feeds(pairs, startToken) {
    const [labels, shape] = [pairs.flatMap((pair) => pair.labels), [pairs.length, 3]];
    return {
      ...readingFeeds(
        pairs.flatMap((pair) => [pair, reversed(pair)]),
        startToken,
      ),
      forwards: ints(pairs.map((_, pair) => 2 * pair)),
      backwards: ints(pairs.map((_, pair) => 2 * pair + 1)),
      labels: floats(
        labels.map((label) => label ?? 0),
        shape,
      ),
      isKnown: floats(
        labels.map((label) => Number(label !== undefined)),
        shape,
      ),
    };
  },
};
