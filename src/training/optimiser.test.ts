import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { mul } from '../engine/arithmetic.ts';
import { floats, item } from '../engine/array.ts';
import { gradients } from '../engine/gradients.ts';
import { Program } from '../engine/program.ts';
import { sum } from '../engine/reduce.ts';
import { input } from '../engine/tensor.ts';
import { epochBatches } from './batches.ts';
import { globalNorm, initialState, Optimiser } from './optimiser.ts';
import { rateFactor } from './schedule.ts';

it('follows torch.optim.AdamW with clip_grad_norm_', async () => {
  const [matrix, bias] = [input('matrix', [1, 2]), input('bias', [2])];
  const loss = sum(mul(mul(matrix, matrix), bias));
  const slopes = gradients(loss, [matrix, bias]);
  const program = await Program.compile({ norm: globalNorm(slopes), matrix: slopes[0], bias: slopes[1] });
  const optimiser = await Optimiser.create({ clip: 6, weightDecay: 0.1 });
  const state = initialState({ matrix: floats([1, -2], [1, 2]), bias: floats([0.5, 3]) });
  for (let step = 1; step <= 6; step++) {
    const { norm, ...named } = await program.run(state);
    await optimiser.step(state, named, item(norm), step, 0.2);
  }
  // From PyTorch 2.13, with no decay on the bias. The first steps are clipped and the last are not.
  const expected = [0.1543203, -0.6394658, -0.5666233, 1.8270473];
  expect([...state.matrix.data, ...state.bias.data]).toEqual(expected.map((value) => expect.closeTo(value, 5)));
});

it('warms up, then decays without reaching zero', () => {
  const factors = (schedule) => [1, 2, 3, 4, 5, 6].map((step) => rateFactor(schedule, 1 / 3, step, 6));
  expect(factors('constant')).toEqual([0.5, 1, 1, 1, 1, 1]);
  expect(factors('linear')).toEqual([0.5, 1, 1, 0.75, 0.5, 0.25]);
  expect(factors('cosine')).toEqual([0.5, 1, 1, 0.854, 0.5, 0.146].map((value) => expect.closeTo(value, 3)));
});

it('puts every pair in one batch of bounded size, in as many batches each epoch', async () => {
  const lengths = fc.array(fc.integer({ min: 1, max: 256 }), { minLength: 1, maxLength: 200, size: 'max' });
  const property = fc.property(lengths, fc.integer({ min: 1, max: 40 }), (sizes, batchSize) => {
    const pairs = sizes.map((size, id) => ({ source: Array(size).fill(id), target: [id] }));
    const batches = epochBatches(pairs, batchSize, 0, 0);
    expect(
      batches
        .flat()
        .map(({ target }) => target[0])
        .sort((a, b) => a - b),
    ).toEqual([...sizes.keys()]);
    expect(epochBatches(pairs, batchSize, 0, 1)).toHaveLength(batches.length);
    for (const batch of batches.filter(({ length }) => length > 1)) {
      expect(batch.length).toBeLessThanOrEqual(batchSize);
      expect(batch.flatMap(({ source }) => source).length).toBeLessThanOrEqual(32 * batchSize);
    }
  });
  await fc.assert(property, { seed: 1 });
});
