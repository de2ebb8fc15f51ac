// x86 without VNNI adds pairs of unsigned-by-signed 8-bit products in 16 bits, which can overflow. With both sides unsigned
// it is exact, at half the speed, so we write constant weights that way only where it is needed. The runtime's own switch
// for this fails on a weight that is used twice.

import { item, type NdArray } from './array.ts';
import { transpose } from './layout.ts';
import { type StandIns, toOnnx } from './onnx.ts';
import { openSession, runsNatively } from './runtime.ts';
import { apply, constant, input, literal, type Tensor } from './tensor.ts';

let answer: Promise<boolean> | undefined;

async function probe(): Promise<boolean> {
  // WebAssembly adds in 32 bits on every CPU, and a session here would fix its number of threads at one.
  if (!(await runsNatively())) return false;
  const size = 16;
  const shape = [size, size];
  const sums = apply('MatMulInteger', [input('a', shape, 'uint8'), input('b', shape, 'int8')], { dtype: 'int32' });
  const session = await openSession(toOnnx({ sums }), { threads: 1 });
  const [a, b] = [new Uint8Array(size * size).fill(255), new Int8Array(size * size).fill(127)];
  const result = await session.run({ a: { shape, data: a }, b: { shape, data: b } });
  await session.release();
  return item(result.sums) !== size * 255 * 127;
}

export function productsSaturate(): Promise<boolean> {
  answer ??= probe();
  return answer;
}

const [product, zero] = ['com.microsoft.MatMulIntegerToFloat', 128];

function unsignedCopy({ shape, data }: NdArray): Tensor {
  const [signed, shifted] = [data as Int8Array, new Uint8Array(data.length)];
  for (let at = 0; at < signed.length; at++) shifted[at] = signed[at] + zero;
  return constant({ shape, data: shifted });
}

/** For one model, in which each weight gets one unsigned copy. */
export function exactProducts(): StandIns {
  const copies = new Map<NdArray, Tensor>();
  const unsigned = ({ dtype, node: { op, inputs, value } }: Tensor): Tensor | undefined => {
    if (dtype !== 'int8') return undefined;
    if (value) return copies.getOrInsertComputed(value, unsignedCopy);
    const untransposed = op === 'Transpose' ? unsigned(inputs[0]) : undefined;
    return untransposed && transpose(untransposed);
  };
  return {
    [product]: ([left, right, ...rest]) => {
      const weight = unsigned(right);
      const type = { shape: [left.shape[0], right.shape[1]], dtype: 'float32' } as const;
      return weight && apply(product, [left, weight, ...rest, literal(zero, 'uint8')], type);
    },
  };
}
