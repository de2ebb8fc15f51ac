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

/** A training method: a loss over any encoder-decoder, and the inputs that the loss needs for a batch. */
export interface Objective {
  /** One loss per predicted token. */
  losses(network: Network): Tensor;
  feeds(pairs: readonly TokenPair[], startToken: number): Arrays;
}
