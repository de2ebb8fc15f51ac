import type { Arrays } from '../engine/array.ts';
import type { Tensor } from '../engine/tensor.ts';
import type { Network, Weights } from '../networks/network.ts';

/** Token ids. Both sides close with the end token. */
export interface TokenPair {
  source: number[];
  target: number[];
}

export function reversed({ source, target }: TokenPair): TokenPair {
  return { source: target, target: source };
}

export function longerSide({ source, target }: TokenPair): number {
  return Math.max(source.length, target.length);
}

/** What a decoder reads while it is taught to write `tokens`. */
export function prefixOf(tokens: readonly number[], startToken: number): number[] {
  return [startToken, ...tokens.slice(0, -1)];
}

/** A training method: a loss over any encoder-decoder, and the inputs that the loss needs for a batch. */
export interface Objective<Batch, Net = Network> {
  /** `rival` holds the weights of any networks that are trained beside it, such as discriminators. */
  loss(network: Net, rival: Weights): Tensor;
  /** What those minimise. Neither loss changes the other's weights. */
  rivalLoss?(rival: Weights): Tensor;
  feeds(batch: Batch, startToken: number): Arrays;
}

/** An objective whose loss is the mean of one loss per predicted token. */
export interface Likelihood extends Objective<readonly TokenPair[]> {
  loss(network: Network): Tensor;
  losses(network: Network): Tensor;
}
