import { expect, it } from 'vitest';
import { floats } from '../engine/array.ts';
import { evaluate } from '../engine/program.ts';
import { input } from '../engine/tensor.ts';
import { continuations, copyBias } from './copy-bias.ts';

const end = 4;
const pair = { source: [1, 2, 1, 3, end], target: [3, 1, 2, end] };

it("finds what would continue a run of the source, whatever the target's own next token", () => {
  expect(continuations(pair)).toEqual([[1], [], [2, 3], [1]]);
});

it.each([
  ['those logits and no others', pair, '02000' + '00000' + '00220' + '02000'],
  ['a token that the target drops by more', { ...pair, target: [3, 1, 1, end] }, '02000' + '00000' + '00520' + '00520'],
])('raises %s', async (_, example, expected) => {
  const bias = copyBias('toy', 2, { ifDropped: 3 });
  const { raised } = await evaluate(
    { raised: bias.apply(input('logits', ['tokens', 5])) },
    { logits: floats(Array(20).fill(0), [4, 5]), ...bias.feeds([example]) },
  );
  expect([...raised.data].join('')).toBe(expected);
});
