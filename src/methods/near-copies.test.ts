import fc from 'fast-check';
import { expect, it } from 'vitest';
import { dual } from './dual.ts';
import { copiedShare, marked, usualCopyLimit } from './near-copies.ts';

const [start, end] = [98, 99];
const [copy, reworded] = [
  { source: [1, 2, end], target: [1, 2, end] },
  { source: [1, 2, end], target: [2, 1, end] },
];

it('counts a token as copied only where it follows the same token on the other side', () => {
  expect(copiedShare({ source: [1, 2, 3, 4, end], target: [1, 3, 4, end] })).toBe(4 / 7);
  expect([copy, reworded].map(copiedShare)).toEqual([1, 0]);
});

it('finds the same share either way round, and all of a text in itself', () => {
  const text = fc.array(fc.nat(4), { minLength: 1 }).map((tokens) => [...tokens, end]);
  const property = fc.property(text, text, (source, target) => {
    expect(copiedShare({ source, target })).toBe(copiedShare({ source: target, target: source }));
    expect(copiedShare({ source, target: source })).toBe(1);
  });
  fc.assert(property, { seed: 1 });
});

it('starts near-copies from the end token, in both directions', () => {
  const ids = dual.feeds(marked([copy, reworded], 0.5), start)['target.ids'].data;
  expect([...ids].filter((_, at) => at % 3 === 0)).toEqual([end, start, end, start]);
});

it('leaves at least half of the pairs unmarked', () => {
  expect([usualCopyLimit([reworded, reworded, copy]), usualCopyLimit([reworded, copy, copy])]).toEqual([0.5, 1]);
});
