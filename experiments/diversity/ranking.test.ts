import { expect, it } from 'vitest';
import { rankedSources, sheetOf, tally } from './ranking.ts';

const methods = ['good', 'fair', 'poor'];
const examples = Array.from({ length: rankedSources }, (_, row) => ({ source: `text ${row}`, references: [] }));
const sheet = sheetOf(
  Object.fromEntries(methods.map((method) => [method, { examples, outputs: examples.map(() => [method]) }])),
);
const lettersOf = ({ sets }, order) =>
  order.map((method) => Object.keys(sets).find((letter) => sets[letter][0] === method)).join('');
const rankings = sheet.map((question) => ({
  meaning: lettersOf(question, methods),
  diversity: lettersOf(question, methods.toReversed()),
}));

it('gives no method a letter of its own', () => {
  expect(new Set(sheet.map(({ sets }) => sets.A[0]))).toEqual(new Set(methods));
});

it('credits each ranking to the method behind the letter', () => {
  expect(tally(methods, [rankings])).toMatchObject([
    { method: 'good', meaning: { meanRank: 1, first: 100 }, diversity: { meanRank: 3, first: 0 } },
    { method: 'fair', meaning: { meanRank: 2, first: 0 }, diversity: { meanRank: 2, first: 0 } },
    { method: 'poor', meaning: { meanRank: 3, first: 0 }, diversity: { meanRank: 1, first: 100 } },
  ]);
});

it('refuses rankings that leave out a set or a source', () => {
  expect(() => tally(methods, [rankings.slice(1)])).toThrow('must order all of ABC');
  expect(() => tally(methods, [rankings.with(0, { meaning: 'AAB', diversity: 'ABC' })])).toThrow('must order');
});
