// Element-wise operations, with NumPy's broadcasting.

import type { DType } from './array.ts';
import { onnxTypes } from './onnx.ts';
import { sumToShape } from './reduce.ts';
import { broadcastShape } from './shape.ts';
import { type Attributes, apply, literal, type Tensor } from './tensor.ts';

type Operand = Tensor | number;
type Slopes = (gradient: Tensor, a: Tensor, b: Tensor, result: Tensor) => [Tensor, Tensor];

function binary(op: string, left: Operand, right: Operand, slopes?: Slopes): Tensor {
  const { dtype } = (typeof left === 'number' ? right : left) as Tensor;
  const [a, b] = [left, right].map((operand) => (typeof operand === 'number' ? literal(operand, dtype) : operand));
  if (a.dtype !== b.dtype) throw new TypeError(`${op} of ${a.dtype} and ${b.dtype}`);
  return apply(op, [a, b], {
    shape: broadcastShape(a.shape, b.shape),
    backward:
      slopes &&
      ((gradient, result) =>
        slopes(gradient, a, b, result).map((slope, side) => sumToShape(slope, [a, b][side].shape))),
  });
}

function unary(op: string, x: Tensor, slope: (g: Tensor, y: Tensor) => Tensor, attributes?: Attributes): Tensor {
  return apply(op, [x], { attributes, backward: (gradient, result) => [slope(gradient, result)] });
}

export function add(a: Operand, b: Operand): Tensor {
  return binary('Add', a, b, (g) => [g, g]);
}

export function sub(a: Operand, b: Operand): Tensor {
  return binary('Sub', a, b, (g) => [g, mul(g, -1)]);
}

export function mul(a: Operand, b: Operand): Tensor {
  return binary('Mul', a, b, (g, left, right) => [mul(g, right), mul(g, left)]);
}

export function div(a: Operand, b: Operand): Tensor {
  return binary('Div', a, b, (g, _, right, y) => [div(g, right), div(mul(g, y), mul(right, -1))]);
}

export function maximum(a: Operand, b: Operand): Tensor {
  return binary('Max', a, b, (g, left, right) => {
    const toLeft = mul(g, isPositive(sub(left, right)));
    return [toLeft, sub(g, toLeft)];
  });
}

export function minimum(a: Operand, b: Operand): Tensor {
  return binary('Min', a, b, (g, left, right) => {
    const toRight = mul(g, isPositive(sub(left, right)));
    return [sub(g, toRight), toRight];
  });
}

/** Of integers. */
export function remainder(a: Operand, b: Operand): Tensor {
  return binary('Mod', a, b);
}

export function exp(x: Tensor): Tensor {
  return unary('Exp', x, (g, y) => mul(g, y));
}

export function log(x: Tensor): Tensor {
  return unary('Log', x, (g) => div(g, x));
}

export function sqrt(x: Tensor): Tensor {
  return unary('Sqrt', x, (g, y) => div(g, mul(y, 2)));
}

export function tanh(x: Tensor): Tensor {
  return unary('Tanh', x, (g, y) => mul(g, sub(1, mul(y, y))));
}

export function sigmoid(x: Tensor): Tensor {
  return unary('Sigmoid', x, (g, y) => mul(g, mul(y, sub(1, y))));
}

export function relu(x: Tensor): Tensor {
  return unary('Relu', x, (g, y) => mul(g, isPositive(y)));
}

/** The tanh approximation, which T5 v1.1 was trained with: x·σ(u), where u = 2√(2/π)·(x + 0.044715x³). */
export function gelu(x: Tensor): Tensor {
  const slope = (g: Tensor, y: Tensor): Tensor => {
    const [linear, cubic] = [2 * Math.sqrt(2 / Math.PI), 2 * Math.sqrt(2 / Math.PI) * 0.044715];
    const squared = mul(x, x);
    const gate = sigmoid(mul(x, add(mul(squared, cubic), linear)));
    return mul(g, add(gate, mul(mul(y, sub(1, gate)), add(mul(squared, 3 * cubic), linear))));
  };
  return unary('Gelu', x, slope, { approximate: 'tanh' });
}

/** 1 where x is above zero and 0 elsewhere. A steep clipped line is much faster here than a comparison and a cast. */
export function isPositive(x: Tensor): Tensor {
  return apply('HardSigmoid', [x], { attributes: { alpha: { float: 1e38 }, beta: { float: 0 } } });
}

export function cast(x: Tensor, dtype: DType): Tensor {
  return x.dtype === dtype ? x : apply('Cast', [x], { dtype, attributes: { to: onnxTypes[dtype] } });
}
