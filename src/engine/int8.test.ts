import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { relativeError } from '../../test/support.ts';
import { seededRandom } from '../random.ts';
import { mul, relu } from './arithmetic.ts';
import { floats } from './array.ts';
import { gradients } from './gradients.ts';
import { fullRange, int8Matmul, quantise } from './int8.ts';
import { matmul } from './matmul.ts';
import { evaluate, Program } from './program.ts';
import { sum } from './reduce.ts';
import { constant, input } from './tensor.ts';

const [x, w, g] = [input('x', ['rows', 48]), input('w', [48, 32]), input('g', ['rows', 32])];

function randomMatrix(random, rows, columns, rowScale = () => 1) {
  const scales = Array.from({ length: rows }, rowScale);
  return floats(
    Array.from({ length: rows * columns }, (_, at) => (2 * random() - 1) * scales[Math.floor(at / columns)]),
    [rows, columns],
  );
}

it.each([false, true])('stays close to fp32, forwards and backwards (non-negative: %s)', async (nonNegative) => {
  const left = nonNegative ? relu(x) : x;
  const outputs = (y) => ({ y, ...Object.fromEntries(gradients(sum(mul(y, g)), [x, w]).entries()) });
  const rounded = await Program.compile(outputs(int8Matmul(left, quantise(w, 0), { original: w, nonNegative })));
  const exact = await Program.compile(outputs(matmul(left, w)));
  const property = fc.property(fc.integer({ min: 1, max: 40 }), fc.nat(), async (rows, seed) => {
    const random = seededRandom(seed);
    const feeds = {
      x: randomMatrix(random, rows, 48),
      w: randomMatrix(random, 48, 32),
      g: randomMatrix(random, rows, 32),
    };
    const [ours, reference] = [await rounded.run(feeds), await exact.run(feeds)];
    for (const name of ['y', 0, 1]) expect(relativeError(ours[name].data, reference[name].data)).toBeLessThan(0.02);
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});

it('gives a row the same bits alone as beside rows of any size', async () => {
  const program = await Program.compile({ y: int8Matmul(x, quantise(w, 0)) });
  const property = fc.property(fc.integer({ min: 2, max: 40 }), fc.nat(), async (rows, seed) => {
    const random = seededRandom(seed);
    const feeds = {
      x: randomMatrix(random, rows, 48, () => 10 ** (12 * random() - 6)),
      w: randomMatrix(random, 48, 32),
    };
    const together = await program.run(feeds);
    const alone = await program.run({ ...feeds, x: floats(feeds.x.data.slice(-48), [1, 48]) });
    expect(together.y.data.slice(-32)).toEqual(alone.y.data);
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});

it('is exact at the ends of the range, where x86 can saturate, and on a row of zeros', async () => {
  const ones = floats(Array(48 * 32).fill(1), [48, 32]);
  const stored = await evaluate({ ...quantise(constant(ones), 0, fullRange) });
  const { fed, frozen } = await evaluate(
    {
      fed: int8Matmul(x, quantise(w, 0)),
      frozen: int8Matmul(x, { values: constant(stored.values), scales: constant(stored.scales) }),
    },
    { x: floats([...Array(48).fill(1), ...Array(48).fill(0)], [2, 48]), w: ones },
  );
  const expected = [...Array(32).fill(48), ...Array(32).fill(0)];
  for (const { data } of [fed, frozen]) expect(relativeError(data, expected)).toBeLessThan(1e-6);
});
