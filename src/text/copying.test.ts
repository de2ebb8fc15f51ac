import fc from 'fast-check';
import { expect, it } from 'vitest';
import { continuations, copiedShare } from './copying.ts';

const end = 99;

it('counts a token as copied only where it follows what it followed in the source', () => {
  const source = [1, 2, 1, 3, end];
  expect([undefined, 1, 3, 7].map((previous) => continuations(source, previous))).toEqual([[1], [2, 3], [], []]);
  expect(copiedShare([{ source, target: [3, 2, 1, 3, end] }])).toBe(2 / 4);
});

it('finds a text wholly copied from itself, and not at all from one that shares no token', () => {
  const text = fc.array(fc.nat(9), { minLength: 1 }).map((tokens) => [...tokens, end]);
  fc.assert(
    fc.property(text, (source) => {
      expect(copiedShare([{ source, target: source }])).toBe(1);
      expect(copiedShare([{ source, target: source.map((token) => token + 10) }])).toBe(0);
    }),
    { seed: 1 },
  );
});
