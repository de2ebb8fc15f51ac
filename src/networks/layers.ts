import { add } from '../engine/arithmetic.ts';
import type { Tensor } from '../engine/tensor.ts';
import type { Weights } from './network.ts';

/** The small parts that networks are made of. Each works on rows, [tokens, width], and finds its weights by name. */
export class Layers {
  constructor(
    private readonly weights: Weights,
    private readonly biased = true,
  ) {}

  linear(name: string, x: Tensor, outputs: number, nonNegative = false): Tensor {
    const shape = [x.shape[1] as number, outputs];
    return this.withBias(name, this.weights.project(x, { name, shape, role: 'matrix' }, nonNegative));
  }

  withBias(name: string, x: Tensor): Tensor {
    return this.biased ? add(x, this.vector(name, 'bias', x)) : x;
  }

  vector(name: string, role: 'gain' | 'bias', like: Tensor): Tensor {
    return this.weights.read({ name: `${name}.${role}`, shape: [like.shape[1] as number], role });
  }
}
