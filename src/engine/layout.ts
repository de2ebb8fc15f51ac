// Operations that move values without changing them.

import { add, cast, mul } from './arithmetic.ts';
import { sumToShape } from './reduce.ts';
import { axisOf, broadcastShape, type Dim, describe, factors, product, type Shape, sameShape, total } from './shape.ts';
import { apply, createNode, literal, type Tensor } from './tensor.ts';

/** The run-time sizes of `dims` as an int64 vector, read from the shapes of `witnesses`. */
export function sizesOf(dims: Shape, witnesses: readonly Tensor[]): Tensor {
  if (dims.every((dim) => typeof dim === 'number')) return literal(dims, 'int64');
  const sizeOf = (dim: Dim): Tensor => {
    if (typeof dim === 'number') return literal([dim], 'int64');
    const witness = witnesses.find(({ shape }) => shape.includes(dim));
    if (witness) {
      const start = witness.shape.indexOf(dim);
      return apply('Shape', [witness], { shape: [1], dtype: 'int64', attributes: { start, end: start + 1 } });
    }
    const { fixed, names } = factors([dim]);
    if (names[0] === dim) throw new TypeError(`No tensor at hand has the dimension ${dim}`);
    return [...names, ...(fixed === 1 ? [] : [fixed])].map(sizeOf).reduce((a, b) => mul(a, b));
  };
  return concat(dims.map(sizeOf), 0);
}

/** 0, 1, … up to the size of `dim`, as int32. */
export function range(dim: Dim, witness: Tensor): Tensor {
  const end = cast(reshape(sizesOf([dim], [witness]), []), 'int32');
  return apply('Range', [literal(0, 'int32'), end, literal(1, 'int32')], { shape: [dim] });
}

/** `witness` supplies named dimensions that x has only as a product. */
export function reshape(x: Tensor, shape: Shape, witness: Tensor = x): Tensor {
  if (sameShape(x.shape, shape)) return x;
  if (product(x.shape) !== product(shape)) {
    throw new TypeError(`Cannot reshape ${describe(x.shape)} to ${describe(shape)}`);
  }
  // The runtime works out one dimension itself.
  const inferred = shape.findLastIndex((dim) => typeof dim === 'string');
  const sizes = sizesOf(inferred < 0 ? shape : shape.with(inferred, -1), [x, witness]);
  return apply('Reshape', [x, sizes], { shape, backward: (gradient) => [reshape(gradient, x.shape, x)] });
}

/** Inserts dimensions of size 1 at `axes` (ascending) of the result. */
export function unsqueeze(x: Tensor, ...axes: number[]): Tensor {
  return apply('Unsqueeze', [x, literal(axes, 'int64')], {
    shape: axes.reduce((shape, axis) => shape.toSpliced(axis, 0, 1), x.shape),
    backward: (gradient) => [reshape(gradient, x.shape)],
  });
}

/** Reverses the axes unless given their order. */
export function transpose(x: Tensor, order: readonly number[] = [...x.shape.keys()].reverse()): Tensor {
  if (!sameShape(order.toSorted(), [...x.shape.keys()])) {
    throw new TypeError(`${describe(order)} does not order the axes of ${describe(x.shape)}`);
  }
  return apply('Transpose', [x], {
    shape: order.map((axis) => x.shape[axis]),
    attributes: { perm: order },
    backward: (gradient) => [
      transpose(
        gradient,
        [...order.keys()].map((axis) => order.indexOf(axis)),
      ),
    ],
  });
}

export function broadcastTo(x: Tensor, like: Tensor, shape: Shape = like.shape): Tensor {
  if (sameShape(x.shape, shape)) return x;
  return apply('Expand', [x, sizesOf(shape, [like, x])], {
    shape: broadcastShape(x.shape, shape),
    backward: (gradient) => [sumToShape(gradient, x.shape)],
  });
}

const allZero = new WeakSet<Tensor>();

export function zerosLike(x: Tensor): Tensor {
  const zeros = broadcastTo(literal(0, x.dtype), x);
  allZero.add(zeros);
  return zeros;
}

export function concat(parts: readonly Tensor[], along: number): Tensor {
  if (parts.length === 1) return parts[0];
  const axis = axisOf(parts[0].shape, along);
  if (!parts.every(({ shape }) => sameShape(shape.with(axis, 1), parts[0].shape.with(axis, 1)))) {
    throw new TypeError(`Cannot join ${parts.map(({ shape }) => describe(shape)).join(' and ')} on axis ${axis}`);
  }
  const dims = parts.map(({ shape }) => shape[axis]);
  return apply('Concat', parts, {
    shape: parts[0].shape.with(axis, total(dims)),
    attributes: { axis },
    backward: (gradient) => split(gradient, axis, dims, parts),
  });
}

export function split(x: Tensor, along: number, dims: Shape, witnesses: readonly Tensor[] = []): Tensor[] {
  const axis = axisOf(x.shape, along);
  if (total(dims) !== x.shape[axis]) throw new TypeError(`Cannot split ${describe(x.shape)} into ${describe(dims)}`);
  if (dims.length === 1) return [x];
  const parts: Tensor[] = createNode(
    {
      op: 'Split',
      inputs: [x, sizesOf(dims, witnesses)],
      attributes: { axis },
      backward: (gradients) => [
        concat(
          parts.map((part, index) => gradients[index] ?? zerosLike(part)),
          axis,
        ),
      ],
    },
    dims.map((dim) => ({ shape: x.shape.with(axis, dim), dtype: x.dtype })),
  );
  return parts;
}

/** Adds each update to its place in `into` along `axis`. It avoids ScatterND, which races on repeated indices. */
export function scatterAdd(into: Tensor, indices: Tensor, updates: Tensor, axis: number): Tensor {
  return apply('ScatterElements', [into, indices, updates], {
    attributes: { axis, reduction: 'add' },
    backward: (gradient) => [gradient, undefined, gatherElements(gradient, indices, axis)],
  });
}

function gatherElements(x: Tensor, indices: Tensor, axis: number): Tensor {
  return apply('GatherElements', [x, indices], {
    shape: indices.shape,
    attributes: { axis },
    backward: (gradient) => [scatterAdd(zerosLike(x), indices, gradient, axis)],
  });
}

/** Adds two gradients. One that only scatters a few values is scattered into the other, which saves passes over both. */
export function addGradients(earlier: Tensor, later: Tensor): Tensor {
  const { op, inputs, attributes } = later.node;
  const isSparse = op === 'ScatterElements' && allZero.has(inputs[0]);
  return isSparse ? scatterAdd(earlier, inputs[1], inputs[2], attributes.axis as number) : add(earlier, later);
}

/** The rows of `table` at `indices`: [...indices, ...row]. */
export function gather(table: Tensor, indices: Tensor): Tensor {
  const row = table.shape.slice(1);
  return apply('Gather', [table, indices], {
    shape: [...indices.shape, ...row],
    backward: (gradient) => {
      const count = product(indices.shape);
      const updates = reshape(gradient, [count, ...row]);
      const targets = broadcastTo(reshape(indices, [count, ...row.map(() => 1)]), updates);
      return [scatterAdd(zerosLike(table), targets, updates, 0)];
    },
  });
}

/** From each row of x [rows, width], the values at that row's `indices` [rows, k]. */
export function pick(x: Tensor, indices: Tensor): Tensor {
  if (x.shape.length !== 2 || !sameShape(indices.shape.slice(0, -1), [x.shape[0]])) {
    throw new TypeError(`Cannot pick ${describe(indices.shape)} from ${describe(x.shape)}`);
  }
  return gatherElements(x, indices, 1);
}
