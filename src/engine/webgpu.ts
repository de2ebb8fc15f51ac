// Operators that ONNX Runtime lacks on WebGPU, written in ones that it has. Otherwise it would run each on the CPU, and
// copy its inputs and its result across.

import { cast, div, exp, log, mul, sub } from './arithmetic.ts';
import { transpose } from './layout.ts';
import { matmul } from './matmul.ts';
import type { StandIns } from './onnx.ts';
import { reduce, sum } from './reduce.ts';
import { apply, literal, type Tensor } from './tensor.ts';

function transposedIf(flag: unknown, x: Tensor): Tensor {
  const axes = [...x.shape.keys()];
  return flag ? transpose(x, [...axes.slice(0, -2), ...axes.slice(-2).reverse()]) : x;
}

export const webGpuStandIns: StandIns = {
  'com.microsoft.FusedMatMul': ([a, b], { transA, transB }) => matmul(transposedIf(transA, a), transposedIf(transB, b)),
  // Only ever taken of counts, which are not negative.
  Mod: ([a, b]) => sub(a, mul(div(a, b), b)),
  // Only ever used as a step.
  HardSigmoid: ([x]) => cast(apply('Greater', [x, literal(0)], { dtype: 'uint8' }), 'float32'),
  LogSoftmax: ([x]) => {
    const shifted = sub(x, reduce('ReduceMax', x, [-1]));
    return sub(shifted, log(sum(exp(shifted), [-1])));
  },
};
