import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { changes } from './changes.ts';

const marked = (source, text) =>
  changes(source, text)
    .map((run) => (run.isChanged ? `[${run.text}]` : run.text))
    .join('');

it.each([
  ['How do I reset my password?', 'How [can] I [go about changing] my password?'],
  ["I don't know.", 'i don’t know!'],
  ['Ship the order today.', '[Today], ship the order.'],
  ['Hello.', '[Hi], [well-met friend].'],
  ['Ça coûte cher.', 'Ça [revient] cher.'],
])('marks what is new since %j in %j', (source, expected) => {
  expect(marked(source, expected.replace(/[[\]]/g, ''))).toBe(expected);
});

it('gives the text back whole', async () => {
  const text = fc.string({ unit: 'grapheme' });
  const isWhole = (source, after) =>
    changes(source, after)
      .map((run) => run.text)
      .join('') === after;
  await fc.assert(fc.property(text, text, isWhole), { seed: 1 });
});

it('leaves unmarked as many words as a search of every subsequence finds', async () => {
  const longest = (a, b) => {
    if (a.length === 0 || b.length === 0) return 0;
    const matched = a[0] === b[0] ? 1 + longest(a.slice(1), b.slice(1)) : 0;
    return Math.max(matched, longest(a.slice(1), b), longest(a, b.slice(1)));
  };
  const words = fc.array(fc.constantFrom('a', 'b', 'c'), { maxLength: 6 });
  const property = fc.property(words, words, (before, after) => {
    const unmarked = marked(before.join(' '), after.join(' ')).replace(/\[.*?\]| /g, '');
    expect(unmarked.length).toBe(longest(before, after));
  });
  await fc.assert(property, { seed: 1 });
});
