import { expect, it } from 'vitest';
import { seededRandom } from '../random.ts';
import { floats } from './array.ts';
import { Dropout } from './dropout.ts';
import { Program } from './program.ts';
import { input } from './tensor.ts';

it.each([64, 6, 3])('drops its share, by masks that depend on the key and the site alone (width %d)', async (width) => {
  const dropout = new Dropout(0.25);
  const x = input('x', ['rows', width]);
  const program = await Program.compile({ first: dropout.apply(x), second: dropout.apply(x) });
  const ones = floats(Array(500 * width).fill(1), [500, width]);
  const masks = (step) => program.run({ x: ones, ...dropout.feeds(seededRandom(step)) });
  const [one, two, oneAgain] = [await masks(1), await masks(2), await masks(1)];
  const mean = (values) => values.reduce((a, b) => a + b) / values.length;
  const droppedByBoth = (a, b) => mean(a.data.map((value, at) => Number(value === 0 && b.data[at] === 0)));

  expect(oneAgain).toEqual(one);
  expect(mean(one.first.data)).toBeCloseTo(1, 1);
  expect(droppedByBoth(one.first, one.first)).toBeCloseTo(0.25, 1);
  expect(droppedByBoth(one.first, one.second)).toBeCloseTo(0.25 ** 2, 1);
  expect(droppedByBoth(one.first, two.first)).toBeCloseTo(0.25 ** 2, 1);
});
