import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { Mask, opaqueSpansOf } from './spans.ts';

const isAscii = (text) => /^[\s -z]*$/.test(text);

it.each([
  '{guest}',
  '{{user.name}}',
  // biome-ignore lint/suspicious/noTemplateCurlyInString: users type these.
  '${total}',
  '%(count)d',
  '%1$s',
  '%first_name%',
  '<%= name %>',
  '[[name]]',
  ':name',
  'https://example.com/wiki/Java_(island)',
  '<city>',
  '<b>very late</b>',
  '[blank]',
  '[the docs](https://example.com/a_(b))',
  '[Oslo]{"entity": "city"}',
  '`npm ci`',
  '**really**',
  '_really_',
  'https://example.com/a?b=1&c=2',
  'www.example.com',
  'ana.lind+shop@example.co.uk',
  'report.pdf',
  '/etc/hosts',
  'C:\\Users\\ana',
  '@ana',
  '#sale',
  '--force',
  'max_retries',
  'ZK-40(C)/11',
  'B12',
  '"dark, red"',
  '👩🏽‍🚀',
  '🇪🇪',
])('finds %s whole', (span) => {
  expect(opaqueSpansOf(`We saw ${span}, then left.`)).toEqual([span]);
  expect(opaqueSpansOf(`We saw ${span}.`)).toEqual([span]);
});

it.each([
  'It is 3 * 4 * 5.',
  'Wake me at 10AM on the 2nd.',
  'Sales rose 5%.',
  'A 10-year-old won, e.g. me.',
  'If a < b or b > c.',
])('leaves the words of "%s" to be read', (text) => expect(opaqueSpansOf(text)).toEqual([]));

it('gives a span the same letter each time, and skips letters that the text has', () => {
  const text = 'Is x in {a}, {b} or {a}, Zoë?';
  expect(new Mask(text, [], isAscii).hide(text)).toBe('Is x in Y, Z or Y, W?');
});

it('reveals exactly what it hid, and hides all that cannot be spelt', async () => {
  const piece = fc.oneof(
    fc.constantFrom(
      'send',
      'X',
      'y',
      'Z1',
      '{a}',
      '{{b}}',
      '`c`',
      'a@b.co',
      'é',
      '抹茶',
      '🧾',
      "'s",
      '$&',
      '.',
      ' ',
      ' ',
      ' ',
    ),
    fc.string({ unit: 'grapheme', maxLength: 3 }),
  );
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), fc.array(fc.constantFrom('send', '$&', 'é.')), (pieces, keep) => {
      const text = pieces.join('');
      const mask = new Mask(text, keep, isAscii);
      expect(isAscii(mask.hide(text))).toBe(true);
      expect(mask.reveal(mask.hide(text))).toBe(text);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
