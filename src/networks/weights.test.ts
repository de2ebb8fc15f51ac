import { expect, it } from 'vitest';
import { mul } from '../engine/arithmetic.ts';
import { floats } from '../engine/array.ts';
import { gradients } from '../engine/gradients.ts';
import { evaluate } from '../engine/program.ts';
import { sum } from '../engine/reduce.ts';
import { constant, input } from '../engine/tensor.ts';
import { transformerOfWidth } from './transformer-config.ts';
import { weightSpecs } from './weight-arrays.ts';
import { FedWeights } from './weights.ts';

it.each([
  { role: 'output', shape: [4, 2000] },
  { role: 'embedding', shape: [2000, 4] },
])("keeps the long tail of a softmax's gradient through an int8 $role", async (spec) => {
  const weights = new FedWeights('int8');
  const hidden = input('hidden', [1, 4]);
  const tail = floats([-1, ...Array(1999).fill(1 / 1999)], [1, 2000]);
  const loss = sum(mul(weights.project(hidden, { name: 'w', ...spec }), constant(tail)));
  const [slope] = gradients(loss, [hidden]);
  const result = await evaluate(
    { slope },
    { hidden: floats([1, 2, 3, 4], [1, 4]), w: floats(Array(8000).fill(1), spec.shape) },
  );
  for (const value of result.slope.data) expect(value).toBeCloseTo(0, 3);
});

it("has as many weights at width 512 as PyTorch's layers have in Yu et al.'s network", () => {
  const [vocabulary, width, positions] = [30_522, 512, 256];
  // The parameter counts of torch.nn.TransformerEncoderLayer(512, 8) and TransformerDecoderLayer(512, 8).
  const layers = 6 * (3_152_384 + 4_204_032);
  const count = weightSpecs(transformerOfWidth(width, vocabulary)).reduce(
    (total, { shape }) => total + shape.reduce((a, b) => a * b),
    0,
  );
  expect(count).toBe(layers + 2 * (vocabulary + positions) * width + vocabulary * (width + 1));
});
