import { expect, it } from 'vitest';
import { relativeError } from '../../test/support.ts';
import { mul } from './arithmetic.ts';
import { floats } from './array.ts';
import { int8Matmul, transposeQuantised } from './int8.ts';
import { toOnnx } from './onnx.ts';
import { evaluate } from './program.ts';
import { openSession } from './runtime.ts';
import { exactProducts } from './saturation.ts';
import { scan } from './scan.ts';
import { constant, input, literal } from './tensor.ts';

const size = 32;
// Columns of 127 and of -127 in turn, each with a 0 on the diagonal.
const data = Int8Array.from({ length: size * size }, (_, at) => (at % (size + 1) === 0 ? 0 : at % 2 ? -127 : 127));
const values = constant({ shape: [size, size], data });
const weight = { values, scales: literal(1) };
const x = input('x', [1, size]);
const outputs = {
  once: int8Matmul(x, weight),
  again: int8Matmul(mul(x, 2), weight),
  transposed: int8Matmul(x, transposeQuantised(weight)),
  inLoop: scan((_, [row]) => ({ state: [int8Matmul(row, weight)], outputs: [] }), [x], [input('rows', [1, 1, size])])
    .state[0],
};
const ones = Array(size).fill(1);
const feeds = { x: floats(ones, [1, size]), rows: floats(ones, [1, 1, size]) };

async function unsigned() {
  const session = await openSession(toOnnx(outputs, exactProducts()), {});
  return session.run(feeds).finally(() => session.release());
}

it.each([
  ["by this CPU's route", () => evaluate(outputs, feeds)],
  ['unsigned, as where products saturate', unsigned],
])('multiplies exactly by a full-range weight that is reused, transposed or in a loop: %s', async (_, run) => {
  const signs = ones.map((_, column) => (column % 2 ? -1 : 1));
  const factors = { once: 127 * 31, again: 2 * 127 * 31, transposed: -127, inLoop: 127 * 31 };
  const results = await run();
  for (const [name, factor] of Object.entries(factors)) {
    const expected = signs.map((sign) => sign * factor);
    expect(relativeError(results[name].data, expected), name).toBeLessThan(1e-6);
  }
});
