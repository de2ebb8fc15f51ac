import type { Arrays } from '../engine/array.ts';
import type { Tensor } from '../engine/tensor.ts';
import type { Network } from '../networks/network.ts';

/** Token ids. Both sides close with the end token. */
export interface TokenPair {
  source: number[];
  target: number[];
}

export function longerSide({ source, target }: TokenPair): number {
  return Math.max(source.length, target.length);
}

/** What a decoder reads while it is taught to write `tokens`. */
export function prefixOf(tokens: readonly number[], startToken: number): number[] {
  return [startToken, ...tokens.slice(0, -1)];
}

/** A training method: a loss over any encoder-decoder, and the inputs that the loss needs for a batch. */
export interface Objective<Batch> {
  loss(network: Network): Tensor;
  feeds(batch: Batch, startToken: number): Arrays;
}

/** An objective whose loss is the mean of one loss per predicted token. */
export interface Likelihood extends Objective<readonly TokenPair[]> {
  losses(network: Network): Tensor;
}
