// What methods and decoding need from an encoder-decoder, and what a network needs from whoever holds its weights.

import type { Tensor } from '../engine/tensor.ts';
import type { Sequences } from './sequences.ts';

/** What a decoder layer keeps of each token, such as its keys and values. Each is [batch, heads, time, width]. */
export type Kept = Record<string, Tensor>;

/** An encoded source: whatever the network's decoder reads, by name. The first axis of each is the batch.
 * A decoder adds `steering`, if there is any, to each token's input. */
export type Memory = Record<string, Tensor>;

/** Earlier decoder steps. A query's keys are the cached ones followed by the target's own. */
export interface Past {
  /** What a layer kept of earlier tokens, shaped as its `own` are but for their time. */
  cached<Parts extends Kept>(layer: number, own: Parts): Parts;
  /** Each target token's position in its own text. */
  positions: Tensor; // [tokens]
  /** Key position minus query position. */
  offsets: Tensor; // [batch, time, keys]
  /** Hides the keys that are not a query's own prefix. */
  bias: Tensor; // [batch, 1, time, keys]
  /** Only its length counts: the most tokens in this step of which each follows the last. */
  longestChain: Tensor; // [chain]
}

export interface Decoded {
  logits: Tensor; // [tokens, vocabulary]
  states: Tensor; // [tokens, width]
  /** Of the target's own tokens, for the cache. */
  layers: Kept[];
}

export interface Network {
  encode(source: Sequences): Memory;
  decode(memory: Memory, target: Sequences, past?: Past): Decoded;
}

/** Begins the names of the weights that steer a network. They are trained whole, even beside adapters. */
export const steeringPrefix = 'steering.';

/** A weight's role decides how it starts, whether it decays and whether it is quantised. */
export interface WeightSpec {
  name: string;
  shape: readonly number[];
  /** A `matrix` or `output` is [inputs, outputs]; an `embedding` or `table` is [entries, width]; `down` and `up` make an adapter. */
  role: 'matrix' | 'output' | 'embedding' | 'table' | 'gain' | 'bias' | 'down' | 'up';
}

/** A network asks for its weights as it is traced, and never learns whether they are trained, frozen or in int8. */
export interface Weights {
  read(spec: WeightSpec): Tensor;
  /** x times a matrix, or times an embedding's transpose. */
  project(x: Tensor, spec: WeightSpec, nonNegative?: boolean): Tensor;
  embed(ids: Tensor, spec: WeightSpec): Tensor;
}
