import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { HeadLayout, sequenceFeeds, sequenceInputs } from '../networks/sequences.ts';
import { seededRandom } from '../random.ts';
import { add, div, exp, gelu, log, maximum, minimum, mul, relu, sigmoid, sqrt, sub, tanh } from './arithmetic.ts';
import { floats, ints, item, sizeOf } from './array.ts';
import { Dropout } from './dropout.ts';
import { gradients } from './gradients.ts';
import { broadcastTo, concat, gather, pick, reshape, scatterAdd, split, transpose, unsqueeze } from './layout.ts';
import { matmul } from './matmul.ts';
import { crossEntropy, layerNorm, logSoftmax, rmsNorm, softmax } from './normalise.ts';
import { evaluate, Program } from './program.ts';
import { mean, sum } from './reduce.ts';
import { scan } from './scan.ts';
import { constant, input, stopGradient } from './tensor.ts';

const positive = (x) => add(mul(x, x), 0.5);
const indices = (values, shape) => constant(ints(values, shape));

function recurrence(reverse) {
  return (xs, h, w, b) => {
    const { state, outputs } = scan(
      ([previous, total], [x]) => {
        const next = tanh(add(add(matmul(previous, transpose(w)), x), mul(b, sum(w))));
        return { state: [next, add(total, mul(next, x))], outputs: [mul(next, previous)] };
      },
      [h, h],
      [xs],
      reverse,
    );
    return add(outputs[0], mul(state[0], state[1]));
  };
}

// Each case gives the shapes of its arguments, in which a, b and c are dimensions that vary from run to run.
const cases = {
  add: ['a b, b', add],
  sub: ['a 1, c 1 b', sub],
  mul: ['a b, a 1', mul],
  'mul by a scalar': ['a b, ', mul],
  div: ['a b, 1 b', (x, y) => div(x, positive(y))],
  maximum: ['a b, b', maximum],
  minimum: ['a b, a 1', minimum],
  exp: ['a b', exp],
  log: ['a b', (x) => log(positive(x))],
  sqrt: ['a b', (x) => sqrt(positive(x))],
  tanh: ['a b', tanh],
  sigmoid: ['a b', sigmoid],
  relu: ['a b', relu],
  gelu: ['a b', (x) => gelu(mul(x, 3))],
  sum: ['a b c', (x) => sum(x, [0, -1])],
  'sum of all': ['a b', (x) => sum(x)],
  mean: ['a b 3', (x) => mean(x, [1, 2])],
  'mean of all': ['a b', (x) => mean(x)],
  reshape: ['a b 4', (x) => reshape(x, ['2*a*b', 2])],
  unsqueeze: ['a b', (x) => unsqueeze(x, 0, 2)],
  transpose: ['a b c', (x) => transpose(x, [2, 0, 1])],
  broadcastTo: ['a 1, c a b', (x, y) => mul(broadcastTo(x, y), y)],
  concat: ['a b, a c, a 2', (...parts) => concat(parts, -1)],
  split: ['a 5', (x) => split(x, 1, [2, 3])[1]],
  'gather with repeats': ['4 b', (x) => gather(x, indices([3, 0, 3, 3, 1, 0], [2, 3]))],
  'pick with repeats': ['2 4', (x) => pick(x, indices([1, 1, 3, 0], [2, 2]))],
  'scatterAdd with repeats': ['2 4, 2 2', (x, y) => scatterAdd(x, indices([1, 1, 3, 0], [2, 2]), y, 1)],
  'a table that is also used whole': ['4 b', (x) => mul(gather(x, indices([3, 0, 3], [3])), sum(x, [0]))],
  matmul: ['c a 3, 3 b', (x, y) => matmul(x, y)],
  'matmul, left transposed': ['c 3 a, c 3 b', (x, y) => matmul(x, y, { transposeA: true })],
  'matmul, right transposed': ['a c, b c', (x, y) => matmul(x, y, { transposeB: true })],
  'matmul, both transposed': ['2 c a, 1 b c', (x, y) => matmul(x, y, { transposeA: true, transposeB: true })],
  softmax: ['a b', softmax],
  logSoftmax: ['a b', logSoftmax],
  crossEntropy: ['3 5', (x) => crossEntropy(x, indices([4, 0, 4]))],
  rmsNorm: ['a 6, 6', (x, gain) => rmsNorm(x, gain, 0.01)],
  layerNorm: ['a b 6, 6, 6', (x, gain, bias) => layerNorm(x, gain, bias, 0.01)],
  scan: ['a b 2, b 2, 2 2, 2', recurrence(false)],
  'scan in reverse': ['a b 2, b 2, 2 2, 2', recurrence(true)],
  'scan inside a scan': [
    'a b 2, 2, 2',
    (xs, h, w) => {
      const inner = ([state], [x]) => ({ state: [tanh(add(mul(state, w), x))], outputs: [] });
      return scan((state, rows) => scan(inner, state, rows), [h], [xs]).state[0];
    },
  ],
};

/** Compares the gradient with central differences, one input element at a time. */
async function checkGradient(shapes, f, extraFeeds = () => ({})) {
  const leaves = shapes.map((shape, index) => input(`x${index}`, shape));
  // A curved loss gives each output element a different weight.
  const loss = sum(sigmoid(add(f(...leaves), 0.3)));
  const slopes = gradients(loss, leaves);
  const program = await Program.compile({ loss, ...Object.fromEntries(slopes.entries()) }, { threads: 1 });
  const dimension = fc.integer({ min: 1, max: 4 });
  const property = fc.property(
    fc.record({ a: dimension, b: dimension, c: dimension, 's.tokens': fc.constant(6) }),
    fc.nat(),
    async (sizes, seed) => {
      const random = seededRandom(seed);
      const feeds = extraFeeds(random);
      for (const [index, symbolic] of shapes.entries()) {
        const shape = symbolic.map((dim) => sizes[dim] ?? dim);
        // A grid that differs by argument keeps values clear of the kinks of relu, maximum and minimum.
        const draw = () => (Math.floor(random() * 10) - 4.75 + (index % 2) / 2) / 5;
        feeds[`x${index}`] = floats(Array.from({ length: sizeOf(shape) }, draw), shape);
      }
      const exact = await program.run(feeds);
      for (const index of shapes.keys()) {
        const { data } = feeds[`x${index}`];
        for (const [at, value] of [...data].entries()) {
          const lossAt = async (shift) =>
            item(
              (
                await program.run({
                  ...feeds,
                  [`x${index}`]: { ...feeds[`x${index}`], data: data.with(at, value + shift) },
                })
              ).loss,
            );
          const numeric = ((await lossAt(0.005)) - (await lossAt(-0.005))) / 0.01;
          expect(Math.abs(exact[index].data[at] - numeric)).toBeLessThan(2e-3 + 0.01 * Math.abs(numeric));
        }
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 8 });
  await program.release();
}

describe('gradients match finite differences', () => {
  it.each(Object.entries(cases))('%s', async (_, [signature, f]) => {
    const shapes = signature.split(',').map((shape) => (shape.match(/\w/g) ?? []).map((dim) => Number(dim) || dim));
    await checkGradient(shapes, f);
  });

  it('dropout', async () => {
    const dropout = new Dropout(0.4);
    await checkGradient(
      [['a', 'b', 6]],
      (x) => add(dropout.apply(x), dropout.relu(x)),
      (random) => dropout.feeds(random),
    );
  });

  it('packing, which ignores what padding holds', async () => {
    const sequences = sequenceInputs('s');
    const layout = new HeadLayout(sequences, 2);
    const mixAcrossTime = (x) => {
      const spread = layout.spread(x);
      const total = sum(mul(spread, unsqueeze(sequences.present, 1, 3)), [2]);
      return layout.pack(mul(spread, total));
    };
    const lengths = sequenceFeeds('s', [[0], [0, 0, 0], [0, 0]], 4);
    await checkGradient([['s.tokens', 4]], mixAcrossTime, () => ({ ...lengths }));
  });
});

it('lets nothing through stopGradient, and gives zeros for an unused input', async () => {
  const [x, unused] = [input('x', ['n']), input('unused', ['m'])];
  const [ofX, ofUnused] = gradients(sum(mul(x, stopGradient(x))), [x, unused]);
  const result = await evaluate({ ofX, ofUnused }, { x: floats([2, -3]), unused: floats([1, 1, 1]) });
  expect([...result.ofX.data]).toEqual([2, -3]);
  expect([...result.ofUnused.data]).toEqual([0, 0, 0]);
});

it('loses no update when many rows gather the same entry', async () => {
  const table = input('table', [2, 64]);
  const [slope] = gradients(sum(gather(table, input('ids', ['n'], 'int32'))), [table]);
  const feeds = { table: floats(Array(128).fill(0), [2, 64]), ids: ints(Array(20_000).fill(1)) };
  const result = await evaluate({ slope }, feeds, { threads: 2 });
  expect([...result.slope.data]).toEqual([...Array(64).fill(0), ...Array(64).fill(20_000)]);
});

it('scans in the order asked for', async () => {
  const xs = input('xs', ['n']);
  const step = ([state], [x]) => ({ state: [add(mul(state, 10), x)], outputs: [state] });
  const [forward, backward] = [false, true].map((reverse) => scan(step, [constant(floats([0], []))], [xs], reverse));
  const result = await evaluate(
    { last: forward.state[0], seen: forward.outputs[0], lastBack: backward.state[0], seenBack: backward.outputs[0] },
    { xs: floats([1, 2, 3]) },
  );
  expect(Object.values(result).map(({ data }) => [...data])).toEqual([[123], [0, 1, 12], [321], [32, 3, 0]]);
});

it('refuses shapes that do not fit, when tracing and when running', async () => {
  const [x, y] = [input('x', ['n', 3]), input('y', ['m', 3])];
  expect(() => add(x, y)).toThrow('Cannot broadcast [n, 3] with [m, 3]');
  expect(() => matmul(x, y)).toThrow('Cannot multiply');
  expect(() => reshape(x, ['n', 2])).toThrow('Cannot reshape');
  expect(() => concat([x, y], 1)).toThrow('Cannot join');
  expect(() => gradients(x, [x])).toThrow('must be a scalar');
  const feeds = { x: floats([1, 2, 3], [1, 3]), z: floats([1, 2], [2, 1]) };
  await expect(evaluate({ out: add(x, input('z', ['n', 1])) }, feeds)).rejects.toThrow('Input z needs float32 [n, 1]');
});
