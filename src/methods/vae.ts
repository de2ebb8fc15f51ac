// The conditional VAE of Gupta et al., which Park et al. build on (their section 3.1). Per sentence:
//
//   −ln p(p | o, z′) + β · KL[q(z | o, p) ‖ N(0, I)]

import { add, exp, mul, sub } from '../engine/arithmetic.ts';
import { type Arrays, floats, ints } from '../engine/array.ts';
import { crossEntropy } from '../engine/normalise.ts';
import { mean, sum } from '../engine/reduce.ts';
import { input, type Tensor } from '../engine/tensor.ts';
import { type Sequences, sequenceInputs, sumPerSequence } from '../networks/sequences.ts';
import type { Control, Steered, SteeringConfig } from '../networks/steering.ts';
import { gaussians, type Random } from '../random.ts';
import { type CopyBias, copyBias } from './copy-bias.ts';
import { type Objective, prefixOf, type TokenPair } from './objective.ts';
import { supervised } from './supervised.ts';

export interface SteeredPair extends TokenPair, Omit<Control, 'z'> {
  /** The tokens of the earlier output that `history` stands for. */
  earlier?: number[];
}

export interface VaeBatch {
  pairs: readonly SteeredPair[];
  beta: number;
  /** The share of the decoder's input tokens that are hidden from it, so that it must use z. */
  wordDropout: number;
  random: Random;
}

/** The batch's sources and whole targets, as `supervised` feeds them. */
export function pairInputs(): Record<'source' | 'target', Sequences> {
  const prefixes = sequenceInputs('target');
  return {
    source: sequenceInputs('source'),
    target: { ...prefixes, ids: input('labels', prefixes.ids.shape, 'int32') },
  };
}

/** Against what a pair's control asks its target to differ from. An earlier output is the harder to get away from. */
function copyBiases({ guide: isGuided }: SteeringConfig, penalty: number): CopyBias[] {
  const unlikeSource = ({ source, guide }: SteeredPair): number[] => (guide?.slice(1).includes(0) ? source : []);
  return [
    copyBias('source', isGuided ? penalty : 0, { from: unlikeSource, ifDropped: penalty }),
    copyBias('earlier', 2 * penalty, { from: ({ earlier = [] }: SteeredPair) => earlier, ifDropped: penalty }),
  ];
}

function loss(network: Steered, biases: readonly CopyBias[]): Tensor {
  const { source, target } = pairInputs();
  const memory = network.encode(source);
  const { mean: centre, logVariance } = network.posterior(memory, target);
  const control = network.controlInputs('control', 'batch');
  const z = add(centre, mul(exp(mul(logVariance, 0.5)), control.z));
  const { logits } = network.decode(
    { ...memory, steering: network.steering({ ...control, z }) },
    sequenceInputs('target'),
  );

  const biased = biases.reduce((scores, bias) => bias.apply(scores), logits);
  const reconstruction = mean(sumPerSequence(crossEntropy(biased, target.ids), target));
  const divergence = mean(sum(mul(sub(add(mul(centre, centre), exp(logVariance)), add(logVariance, 1)), 0.5), [1]));
  return add(reconstruction, mul(divergence, input('beta', [])));
}

/** `shape` is any network with the trained one's sizes. `copyPenalty` is the bonus of copy-bias.ts. */
export function vae(shape: Steered, copyPenalty = 0): Objective<VaeBatch> {
  const biases = copyBiases(shape.config, copyPenalty);
  return {
    loss: (network) => loss(network as Steered, biases),
    feeds: ({ pairs, beta, wordDropout, random }, startToken): Arrays => ({
      ...supervised.feeds(pairs, startToken),
      ...Object.assign({}, ...biases.map((bias) => bias.feeds(pairs))),
      'target.ids': ints(
        pairs.flatMap(({ target }) =>
          prefixOf(target, startToken).map((id) => (random() < wordDropout ? startToken : id)),
        ),
      ),
      ...shape.controlFeeds(
        'control',
        pairs.map((pair) => ({ ...pair, z: gaussians(shape.config.latent, random) })),
      ),
      beta: floats([beta], []),
    }),
  };
}
