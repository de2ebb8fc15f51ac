// AdamW (Loshchilov and Hutter 2019) with clipping by the global norm.
//
// The update is a small graph of its own, run over each weight in place. The runtime copies whatever a graph returns, so
// returning all weights and moments from the training graph would cost more time and memory than the arithmetic does.

import { add, div, mul, sqrt, sub } from '../engine/arithmetic.ts';
import { type Arrays, floats, mapValues, zeros } from '../engine/array.ts';
import { InPlaceProgram } from '../engine/in-place.ts';
import { reshape } from '../engine/layout.ts';
import { reduce } from '../engine/reduce.ts';
import type { RuntimeOptions } from '../engine/runtime.ts';
import { input, type Tensor } from '../engine/tensor.ts';

const [beta1, beta2, epsilon] = [0.9, 0.999, 1e-8];

export interface OptimiserOptions extends RuntimeOptions {
  /** The largest norm of all gradients together. */
  clip: number;
  /** Applies to matrices only. */
  weightDecay: number;
}

/** The names in a training state of each weight's own arrays. */
function stateNames(name: string): Record<string, string> {
  return { weight: name, momentum: `${name}:momentum`, squares: `${name}:squares` };
}

/** A copy of the weights, with the optimiser's moments for each. */
export function initialState(weights: Arrays): Arrays {
  const state: Arrays = {};
  for (const [name, { shape, data }] of Object.entries(weights)) {
    for (const key of Object.values(stateNames(name)))
      state[key] = key === name ? { shape, data: data.slice() } : zeros(shape);
  }
  return state;
}

export function weightsIn(state: Arrays): Arrays {
  return Object.fromEntries(Object.entries(state).filter(([name]) => !name.includes(':')));
}

export function globalNorm(slopes: readonly Tensor[]): Tensor {
  const squares = slopes.map((slope) => reshape(reduce('ReduceSumSquare', slope, [...slope.shape.keys()]), []));
  return sqrt(squares.reduce((a, b) => add(a, b)));
}

/** The moments are decayed sums, without Adam's (1 − β) factors, which fold into the scalars and so save two passes. */
function update(): Record<string, Tensor> {
  const [weight, momentum, squares, gradient] = ['weight', 'momentum', 'squares', 'gradient'].map((name) =>
    input(name, ['size']),
  );
  const [shrink, decay, stepSize, floor] = ['shrink', 'decay', 'stepSize', 'floor'].map((name) => input(name, []));
  const slope = mul(gradient, shrink);
  const first = add(mul(momentum, beta1), slope);
  const second = add(mul(squares, beta2), mul(slope, slope));
  return {
    weight: sub(mul(weight, decay), mul(div(first, add(sqrt(second), floor)), stepSize)),
    momentum: first,
    squares: second,
  };
}

export class Optimiser {
  private constructor(
    private readonly program: InPlaceProgram,
    private readonly options: OptimiserOptions,
  ) {}

  static async create(options: OptimiserOptions): Promise<Optimiser> {
    return new Optimiser(await InPlaceProgram.compile(update(), options), options);
  }

  /** Takes step number `step` (from 1) on `state`. `norm` is the global norm of `gradients`. */
  async step(state: Arrays, gradients: Arrays, norm: number, step: number, rate: number): Promise<void> {
    const { clip, weightDecay } = this.options;
    const first = (1 - beta1) / (1 - beta1 ** step);
    const second = Math.sqrt((1 - beta2) / (1 - beta2 ** step));
    for (const [name, gradient] of Object.entries(gradients)) {
      const scalars = {
        shrink: clip / Math.max(norm, clip),
        decay: gradient.shape.length > 1 ? 1 - rate * weightDecay : 1,
        stepSize: (rate * first) / second,
        floor: epsilon / second,
      };
      const own = mapValues(stateNames(name), (key) => state[key]);
      await this.program.run(
        { ...own, gradient },
        mapValues(scalars, (value) => floats([value], [])),
      );
    }
  }

  release(): Promise<void> {
    return this.program.release();
  }
}
