// Matrix products in 8 bits. Each row of the left side has its own scale and each column of the right side has its own,
// and the sums are exact integers, so a row's result never depends on the other rows. Gradients treat the rounding as
// if it were not there, and are 8-bit products themselves.

import { cast, div, maximum, mul } from './arithmetic.ts';
import { reshape, transpose } from './layout.ts';
import { reduce } from './reduce.ts';
import { describe } from './shape.ts';
import { apply, literal, type Tensor, withGradient } from './tensor.ts';

/** Stands for values × scales. The scales have size 1 along the axis that shares them. */
export interface Quantised {
  values: Tensor;
  scales: Tensor;
}

interface QuantisedRows extends Quantised {
  /** The unsigned value that stands for zero. */
  zero: number;
}

/** For weights that will be constants. */
export const fullRange = 127;
/** For right sides computed at run time: x86 without VNNI adds pairs of products in 16 bits, and this cannot overflow. */
const safeRange = 63;

function peaks(x: Tensor, axis: number): Tensor {
  return reduce('ReduceMax', apply('Abs', [x]), [axis]);
}

export function quantise(matrix: Tensor, axis: number, range: number = safeRange): Quantised {
  const scales = div(maximum(peaks(matrix, axis), 1e-30), range);
  const values = apply('QuantizeLinear', [div(matrix, scales), literal(1), literal(0, 'int8')], { dtype: 'int8' });
  return { values, scales };
}

export function dequantise({ values, scales }: Quantised): Tensor {
  return mul(cast(values, 'float32'), scales);
}

export function transposeQuantised({ values, scales }: Quantised): Quantised {
  return { values: transpose(values), scales: reshape(scales, scales.shape.toReversed()) };
}

function quantiseRows(x: Tensor, nonNegative = false): QuantisedRows {
  const rounded = (...scaling: Tensor[]): Tensor =>
    apply('QuantizeLinear', [x, ...scaling], { dtype: 'uint8', attributes: { axis: 1, block_size: x.shape[1] } });
  if (nonNegative) {
    const scales = div(reduce('ReduceMax', x, [1]), 255);
    return { values: rounded(scales), scales, zero: 0 };
  }
  const scales = div(peaks(x, 1), 127);
  // The operator wants a zero point per row. Quantising the scales to nothing makes them without reading a shape.
  const zeros = apply('QuantizeLinear', [scales, literal(1e38), literal(128, 'uint8')], { dtype: 'uint8' });
  return { values: rounded(scales, zeros), scales, zero: 128 };
}

function multiply(left: QuantisedRows, right: Quantised): Tensor {
  const [[rows, inner], [otherInner, columns]] = [left.values.shape, right.values.shape];
  if (inner !== otherInner) {
    throw new TypeError(`Cannot multiply ${describe(left.values.shape)} by ${describe(right.values.shape)}`);
  }
  const columnScales = right.scales.shape.length === 0 ? right.scales : reshape(right.scales, [columns]);
  return apply(
    'com.microsoft.MatMulIntegerToFloat',
    [left.values, right.values, left.scales, columnScales, literal(left.zero, 'uint8')],
    {
      shape: [rows, columns],
      dtype: 'float32',
    },
  );
}

interface ProductOptions {
  /** The float matrix that `weight` was quantised from, if it is to have a gradient. */
  original?: Tensor;
  /** Promises that x has no negative values, which gains a bit of precision. */
  nonNegative?: boolean;
}

/** x [rows, inputs] times `weight` [inputs, outputs], which has a scale per column. */
export function int8Matmul(x: Tensor, weight: Quantised, { original, nonNegative }: ProductOptions = {}): Tensor {
  const rows = quantiseRows(x, nonNegative);
  return withGradient(multiply(rows, weight), original ? [x, original] : [x], (g) => {
    // Scales cannot vary along the axis that is summed over, so each side hands its own to the gradient.
    const ofX = multiply(quantiseRows(mul(g, weight.scales)), { values: transpose(weight.values), scales: literal(1) });
    if (!original) return [ofX];
    const columns = { values: transpose(rows.values), scales: literal(1), zero: rows.zero };
    return [ofX, multiply(columns, quantise(mul(g, rows.scales), 0))];
  });
}
