// x86 without VNNI adds pairs of 8-bit products in 16 bits, which can overflow. The runtime has an exact route for
// constant weights, but takes it on every x86 CPU once asked, at half the speed. So we ask only where it is needed.

import { item } from './array.ts';
import { toOnnx } from './onnx.ts';
import { openSession, runsNatively } from './runtime.ts';
import { apply, input } from './tensor.ts';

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
