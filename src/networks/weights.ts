// Binds a network's weights to a graph: as constants, as trained inputs, or as constants with trained adapters.

import { add } from '../engine/arithmetic.ts';
import type { Arrays } from '../engine/array.ts';
import { straightThrough } from '../engine/gradients.ts';
import { dequantise, int8Matmul, type Quantised, quantise, transposeQuantised } from '../engine/int8.ts';
import { gather } from '../engine/layout.ts';
import { matmul } from '../engine/matmul.ts';
import { constant, input, type Tensor } from '../engine/tensor.ts';
import { steeringPrefix, type WeightSpec, type Weights } from './network.ts';

export type Precision = 'int8' | 'fp32';

/** A weight stored in int8 has its scales beside it, under this name. */
export function scalesName(name: string): string {
  return `${name}.scales`;
}

/** The axis along which an int8 weight shares a scale, or undefined for the small weights that stay in fp32. */
export function sharedAxis({ role }: WeightSpec): number | undefined {
  return ({ matrix: 0, output: 0, embedding: 1 } as Record<string, number>)[role];
}

function floatProduct(x: Tensor, weight: Tensor, { role }: WeightSpec): Tensor {
  return matmul(x, weight, { transposeB: role === 'embedding' });
}

/** `original` is the float weight that `weight` was rounded from, if that is being trained. */
function int8Product(x: Tensor, weight: Quantised, spec: WeightSpec, nonNegative?: boolean, original?: Tensor): Tensor {
  if (spec.role === 'matrix') return int8Matmul(x, weight, { original, nonNegative });
  // These are logits. A softmax's gradient has a long tail that 8 bits would round away, so it goes back in fp32.
  const logits = int8Matmul(x, spec.role === 'embedding' ? transposeQuantised(weight) : weight);
  return straightThrough(logits, floatProduct(x, original ?? dequantise(weight), spec), original ? [x, original] : [x]);
}

/** Weights as constants. Those stored in int8 are multiplied in int8. */
export class FrozenWeights implements Weights {
  constructor(private readonly arrays: Arrays) {}

  read({ name }: WeightSpec): Tensor {
    return constant(this.arrays[name]);
  }

  project(x: Tensor, spec: WeightSpec, nonNegative?: boolean): Tensor {
    const weight = this.quantised(spec);
    return weight ? int8Product(x, weight, spec, nonNegative) : floatProduct(x, this.read(spec), spec);
  }

  embed(ids: Tensor, spec: WeightSpec): Tensor {
    const table = this.quantised(spec);
    if (!table) return gather(this.read(spec), ids);
    return dequantise({ values: gather(table.values, ids), scales: gather(table.scales, ids) });
  }

  private quantised(spec: WeightSpec): Quantised | undefined {
    const scales = this.arrays[scalesName(spec.name)];
    return scales && { values: this.read(spec), scales: constant(scales) };
  }
}

export interface TrainedWeights extends Weights {
  /** What tracing has asked for so far. Each is a graph input of the spec's name. */
  readonly trained: Map<string, { spec: WeightSpec; tensor: Tensor }>;
}

/** Every weight as an fp32 input. In int8, products round a copy of it at each step. */
export class FedWeights implements TrainedWeights {
  readonly trained: TrainedWeights['trained'] = new Map();

  constructor(private readonly precision: Precision) {}

  read(spec: WeightSpec): Tensor {
    const entry = this.trained.get(spec.name) ?? { spec, tensor: input(spec.name, spec.shape) };
    this.trained.set(spec.name, entry);
    return entry.tensor;
  }

  project(x: Tensor, spec: WeightSpec, nonNegative?: boolean): Tensor {
    const weight = this.read(spec);
    const axis = sharedAxis(spec);
    if (this.precision === 'fp32' || axis === undefined) return floatProduct(x, weight, spec);
    return int8Product(x, quantise(weight, axis), spec, nonNegative, weight);
  }

  embed(ids: Tensor, spec: WeightSpec): Tensor {
    return gather(this.read(spec), ids);
  }
}

/** The factors of a matrix's low-rank update (Hu et al. 2021). `up` starts at zero, so training starts from the base. */
export function adapterSpecs({ name, shape }: WeightSpec, rank: number): { down: WeightSpec; up: WeightSpec } {
  return {
    down: { name: `${name}.down`, shape: [shape[0], rank], role: 'down' },
    up: { name: `${name}.up`, shape: [rank, shape[1]], role: 'up' },
  };
}

/** Frozen weights, with a trained adapter beside every matrix of the layers. */
export class AdaptedWeights extends FrozenWeights implements TrainedWeights {
  private readonly adapters = new FedWeights('fp32');
  readonly trained: TrainedWeights['trained'] = this.adapters.trained;

  constructor(
    arrays: Arrays,
    private readonly rank: number,
  ) {
    super(arrays);
  }

  override read(spec: WeightSpec): Tensor {
    return spec.name.startsWith(steeringPrefix) ? this.adapters.read(spec) : super.read(spec);
  }

  override project(x: Tensor, spec: WeightSpec, nonNegative?: boolean): Tensor {
    const base = super.project(x, spec, nonNegative);
    if (spec.role !== 'matrix') return base;
    const { down, up } = adapterSpecs(spec, this.rank);
    return add(base, this.adapters.project(this.adapters.project(x, down), up));
  }
}
