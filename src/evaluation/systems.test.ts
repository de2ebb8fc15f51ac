import { expect, test, vi } from 'vitest';
import { baselineOutputs, modelOutputs } from './systems.ts';

const sources = [...'abcdefgh'];
const examples = sources.map((source) => ({ source, references: ['x'] }));

test('the random baseline deals out the sources, by the seed', () => {
  const dealt = (seed) => baselineOutputs(examples, 'random', { seed }).flat();
  expect(dealt(1).toSorted()).toEqual(sources);
  expect(dealt(1)).toEqual(dealt(1));
  expect(dealt(1)).not.toEqual(dealt(2));
});

test("a model decodes greedily for one output, and with the papers' beam of 10 for several", async () => {
  const generate = vi.fn(async (texts) => texts.map((text) => [text]));
  await modelOutputs(examples, { generate });
  await modelOutputs(examples, { generate }, { n: 8 });
  expect(generate.mock.calls).toEqual([
    [sources, { strategy: 'greedy', n: 1, seed: 0 }],
    [sources, { strategy: 'beam', n: 8, beams: 10, seed: 0 }],
  ]);
  expect(await modelOutputs(examples, { generate })).toEqual(sources.map((source) => [source]));
});
