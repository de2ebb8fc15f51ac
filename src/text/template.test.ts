import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { treebankWords } from './template.ts';
import { loadTemplatePredictor } from './template-file.ts';

const templateOf = await loadTemplatePredictor();

test.each([
  ['The ferry leaves at noon.', 'S → NP VP .'],
  ['Open the valve.', 'S → VP .'],
  ['In the morning, we fed the goats.', 'S → PP , NP VP .'],
  ['If it rains, the match will be cancelled.', 'S → SBAR , NP VP .'],
  ['The lesson ended, and the children went home.', 'S → S , CC S .'],
  ['Where can I rent a kayak?', 'SBARQ → WHADVP SQ .'],
  ["What's the fastest route to the harbour?", 'SBARQ → WHNP SQ .'],
  ['Is the pool heated?', 'SQ → VBZ NP VP .'],
  [' ', ''],
])('the template of %j', (sentence, template) => {
  expect(templateOf(sentence)).toBe(template);
});

test('typed and treebank text have the same words', () => {
  expect(treebankWords('“We can’t (won’t) pay Ann’s well-known $3.50.”')).toEqual(
    treebankWords("`` We ca n't -LRB- wo n't -RRB- pay Ann 's well - known $ 3.50 . ''"),
  );
});

test('any text, of any length, gets a well-formed template', async () => {
  const wellFormed = /^[A-Z]+ →( \S+)+$/;
  await fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), (text) => {
      expect(templateOf(`${text} constructor`)).toMatch(wellFormed);
    }),
    { seed: 1 },
  );
  expect(templateOf('The bell rang. '.repeat(5000))).toMatch(wellFormed);
});
