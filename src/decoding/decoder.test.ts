import * as fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { evaluate } from '../engine/program.ts';
import { supervised } from '../methods/supervised.ts';
import { networkOf } from '../networks/architectures.ts';
import { gruOfWidth } from '../networks/gru.ts';
import { transformerOfWidth } from '../networks/transformer-config.ts';
import { initialWeights, weightSpecs } from '../networks/weight-arrays.ts';
import { FrozenWeights } from '../networks/weights.ts';
import { beam } from './beam.ts';
import { Decoder } from './decoder.ts';
import { greedy } from './greedy.ts';
import { tokensOf } from './hypothesis.ts';
import { sampling, samplingGroups } from './sampling.ts';
import { spread } from './spread.ts';

const [startToken, endToken] = [0, 1];
const base = transformerOfWidth(128, 12);
const networks = {
  'post-norm': base,
  copying: transformerOfWidth(128, 12, true),
  gru: gruOfWidth(64, 12, true),
  t5: { ...base, style: 't5', activation: 'gated-gelu', embeddings: 'tied', positions: 32, reach: 128 },
};
const sample = (seed) => sampling({ samples: 3, seed, temperature: 1, topK: 8 });
const apart = spread({ outputs: 3, allowance: 0.5, penalty: 1, reward: 0, minShare: 0, noise: 0.2, seed: 0 });
const strategies = { greedy, beam: beam(3), sampling: sample(5), spread: apart };
const source = fc
  .array(fc.integer({ min: 2, max: 11 }), { minLength: 1, maxLength: 40, size: 'max' })
  .map((ids) => [...ids, endToken]);

describe.each(Object.entries(networks))('a random %s network', (_, network) => {
  const model = { config: { network, startToken, endToken }, weights: initialWeights(weightSpecs(network), 3) };
  const isText = (token) => token > 2;
  let int8, fp32;
  beforeAll(async () => {
    int8 = await Decoder.create(model, isText, {});
    fp32 = await Decoder.create(model, isText, { precision: 'fp32' });
  });

  it.each(Object.entries(strategies))(
    '%s gives a source the same bits whatever its batch mates',
    async (_, strategy) => {
      const property = fc.property(fc.array(source, { minLength: 2, maxLength: 6 }), async (sources) => {
        const together = await int8.generate(sources, strategy);
        for (const [row, alone] of sources.entries())
          expect(await int8.generate([alone], strategy)).toEqual([together[row]]);
      });
      await fc.assert(property, { seed: 1, numRuns: 4 });
    },
  );

  it('scores a pair with the same bits whatever its batch mates', async () => {
    const property = fc.property(
      fc.array(fc.record({ source, target: source }), { minLength: 2, maxLength: 6 }),
      async (pairs) => {
        const together = await int8.score(pairs);
        for (const [row, alone] of pairs.entries()) expect(await int8.score([alone])).toEqual([together[row]]);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 10 });
  });

  it.each(Object.entries(strategies))(
    '%s over the cache reports the probabilities of the training graph',
    async (_, strategy) => {
      const sources = await fc.sample(source, { seed: 2, numRuns: 3 });
      const outputs = await fp32.generate(sources, strategy);
      const pairs = outputs.flatMap((ranked, row) =>
        ranked.map(({ tokens }) => ({ source: sources[row], target: tokens })),
      );
      expect(pairs).toHaveLength(sources.length * (strategy === greedy ? 1 : 3));
      const losses = supervised.losses(networkOf(network, new FrozenWeights(model.weights)));
      const remaining = [...(await evaluate({ losses }, supervised.feeds(pairs, startToken))).losses.data];
      const scores = await fp32.score(pairs);
      for (const [index, { tokens, meanLogProbability }] of outputs.flat().entries()) {
        const expected = -remaining.splice(0, tokens.length).reduce((a, b) => a + b) / tokens.length;
        expect(meanLogProbability).toBeCloseTo(expected, 4);
        expect(scores[index]).toBeCloseTo(expected, 4);
        expect(tokens.slice(0, -1).every(isText)).toBe(true);
      }
    },
  );

  it('gives the same greedy output with drafts as one token at a time', async () => {
    const likeliest = sampling({ samples: 1, seed: 0, temperature: 1, topK: 1 });
    const sources = await fc.sample(source, { seed: 3, numRuns: 20 });
    // A source that holds the model's own output is a draft that is often right.
    const echoes = (await fp32.generate(sources, likeliest)).map(([{ tokens }]) => [
      ...tokens.slice(0, 12).filter(isText),
      endToken,
    ]);
    const tokensBy = async (strategy) =>
      (await fp32.generate([...sources, ...echoes], strategy)).map(([{ tokens }]) => tokens);
    expect(await tokensBy(greedy)).toEqual(await tokensBy(likeliest));
  });

  it('returns samples in their own order, however they are grouped', async () => {
    const options = { samples: 20, seed: 1, temperature: 1, topK: 8 };
    const draw = async (strategy) => (await fp32.generate([[3, 4, endToken]], strategy))[0].map(({ tokens }) => tokens);
    const [first, second] = samplingGroups(options);
    expect([...(await draw(first)), ...(await draw(second))]).toEqual(await draw(sampling(options)));
  });

  it('samples differently for another seed', async () => {
    const sources = [[3, 4, 5, endToken]];
    expect(await int8.generate(sources, sample(1))).not.toEqual(await int8.generate(sources, sample(2)));
  });
});

it('lets a beam that is behind run on to overtake a shorter output', () => {
  const search = beam(2, 1).begin({ token: startToken, length: 0, logProbability: 0 }, endToken, [5, 5, 5, endToken]);
  const step = (tokens, logProbabilities) =>
    search.advance(
      search.live.map(() => ({
        tokens: Int32Array.from(tokens),
        logProbabilities: Float32Array.from(logProbabilities),
      })),
    );
  step([endToken, 5, 6], [-0.5, -1, -9]);
  expect(search.live.map(({ token }) => token)).toEqual([5]);
  step([5, 6, 7], [0, -9, -9]);
  step([5, 6, 7], [0, -9, -9]);
  step([endToken, 6, 7], [0, -9, -9]);
  expect(search.results().map(tokensOf)).toEqual([[5, 5, 5, endToken]]);
});

it.each([
  [0, 0.9],
  [0.5, 1],
])('draws tokens by their tempered probabilities, above a share %d of the best', (minShare, expected) => {
  const choices = { tokens: Int32Array.of(5, 6), logProbabilities: Float32Array.of(Math.log(0.6), Math.log(0.2)) };
  const start = { token: startToken, length: 0, logProbability: 0 };
  const search = sampling({ samples: 4000, seed: 0, temperature: 0.5, topK: 2, minShare }).begin(start, endToken, [7]);
  search.advance(search.live.map(() => choices));
  expect(search.live.filter(({ token }) => token === 5).length / 4000).toBeCloseTo(expected, 1.5);
});
