import { expect, it } from 'vitest';
import { tokensOf } from './hypothesis.ts';
import { spread } from './spread.ts';

const [startToken, endToken] = [0, 1];
/** The chances of each token's followers: a likely sentence, a near-copy of it, and a less likely one that differs. */
const followers = {
  0: { 2: 0.8, 7: 0.2 },
  2: { 3: 1 },
  3: { 4: 1 },
  4: { 5: 0.6, 6: 0.4 },
  7: { 8: 1 },
  8: { 9: 0.99, 3: 0.01 },
  9: { 10: 1 },
};
const [likely, nearCopy, different] = [
  [2, 3, 4, 5, 1],
  [2, 3, 4, 6, 1],
  [7, 8, 9, 10, 1],
];

function outputsOf(options, source = [11, 1], hints = {}) {
  const strategy = spread({
    outputs: 2,
    allowance: 0.3,
    penalty: 1,
    reward: 2,
    minShare: 0.03,
    noise: 0,
    seed: 0,
    ...options,
  });
  const search = strategy.begin({ token: startToken, length: 0, logProbability: 0 }, endToken, source, hints);
  while (search.live.length > 0)
    search.advance(
      search.live.map(({ token }) => {
        const ranked = Object.entries(followers[token] ?? { [endToken]: 1 }).sort(([, a], [, b]) => b - a);
        return { tokens: ranked.map(([next]) => Number(next)), logProbabilities: ranked.map(([, p]) => Math.log(p)) };
      }),
    );
  return search.results().map(tokensOf);
}

it('is plain beam search without a penalty, and with one prefers an output that differs', () => {
  expect(outputsOf({ penalty: 0 })).toEqual([likely, nearCopy]);
  expect(outputsOf({})).toEqual([likely, different]);
});

it('puts last what repeats the source or an earlier output', () => {
  expect(outputsOf({}, likely)[0]).toEqual(different);
  expect(outputsOf({}, [11, 1], { earlier: [likely] })[0]).toEqual(different);
});

it('prefers an output that has the terms', () => {
  expect(outputsOf({ outputs: 1 }, [11, 1], { terms: [6] })).toEqual([nearCopy]);
});

it('never takes a token far less likely than the best, and so may return fewer', () => {
  expect(outputsOf({ outputs: 6 })).toHaveLength(3);
});

it('leaves close calls to the seed', () => {
  const firsts = [1, 2, 3, 4, 5, 6, 7, 8].map((seed) => outputsOf({ outputs: 1, penalty: 0, noise: 3, seed }).join());
  expect(new Set(firsts).size).toBeGreaterThan(1);
});
