import { cast, div, isPositive, mul, sub } from './arithmetic.ts';
import { broadcastTo, reshape, sizesOf } from './layout.ts';
import { axisOf, product, type Shape } from './shape.ts';
import { apply, createNode, literal, type Operation, type Tensor } from './tensor.ts';

/** Reduces `axes` to size 1. Without `backward`, no gradient passes. */
export function reduce(op: string, x: Tensor, axes: readonly number[], backward?: Operation['backward']): Tensor {
  const reduced = axes.map((axis) => axisOf(x.shape, axis));
  if (reduced.length === 0) return x;
  const shape = x.shape.map((dim, axis) => (reduced.includes(axis) ? 1 : dim));
  return apply(op, [x, literal(reduced, 'int64')], { shape, backward });
}

/** Sums over `axes`, which stay with size 1; or over everything, to a scalar. */
export function sum(x: Tensor, axes?: readonly number[]): Tensor {
  if (!axes) return reshape(sum(x, [...x.shape.keys()]), []);
  return reduce('ReduceSum', x, axes, (gradient) => [broadcastTo(gradient, x)]);
}

export function mean(x: Tensor, axes?: readonly number[]): Tensor {
  const count = product(axes?.map((axis) => x.shape[axisOf(x.shape, axis)]) ?? x.shape);
  return div(sum(x, axes), typeof count === 'number' ? count : reshape(cast(sizesOf([count], [x]), 'float32'), []));
}

/** Over `axes`, which stay with size 1. Equal largest values each get the whole gradient. */
export function max(x: Tensor, axes: readonly number[]): Tensor {
  return reduce('ReduceMax', x, axes, (gradient, largest) => [mul(gradient, sub(1, isPositive(sub(largest, x))))]);
}

/** Undoes broadcasting. */
export function sumToShape(x: Tensor, shape: Shape): Tensor {
  const added = x.shape.length - shape.length;
  const axes = [...x.shape.keys()].filter((axis) => x.shape[axis] !== (shape[axis - added] ?? 1));
  return reshape(sum(x, axes), shape);
}

/** The k largest values along the last axis, best first, and their indices. A fed `k` is a vector of one integer. */
export function topK(x: Tensor, k: Tensor | number): { values: Tensor; indices: Tensor } {
  const [size, count] = typeof k === 'number' ? [k, literal([k], 'int64')] : ['k', cast(k, 'int64')];
  const shape = x.shape.with(-1, size);
  const [values, indices] = createNode({ op: 'TopK', inputs: [x, count], attributes: {} }, [
    { shape, dtype: x.dtype },
    { shape, dtype: 'int64' },
  ]);
  return { values, indices: cast(indices, 'int32') };
}
