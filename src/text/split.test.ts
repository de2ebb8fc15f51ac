import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { splitText } from './split.ts';

const sentencesOf = async (text, keep) =>
  (await splitText(text, keep)).filter(({ isSentence }) => isSentence).map((part) => part.text);

it.each([
  ['Dr. Lind rang.  Is it you? 42.', ['Dr. Lind rang.', 'Is it you?']],
  ['# Title\n\n1. Turn it off.\n   - [ ] Wait a bit\n\n> Be calm.', ['Turn it off.', 'Wait a bit', 'Be calm.']],
  ['\ufeff---\r\ntitle: A page\r\n---\r\nRead me.\r\n', ['Read me.']],
  ['Run this.\n\n```sh\necho Not this.\n```\n\n    Nor this.\n\n<div>\nNor this.\n</div>', ['Run this.']],
  ['| Name | Use |\n| --- | --- |\n| Pump | It pumps. |\n\nDone.', ['Done.']],
  ['Type `Stop. Go` now. See [Part 1. Setup](a.md) too.', ['Type `Stop. Go` now.', 'See [Part 1. Setup](a.md) too.']],
  ['**Careful.** The lid is hot.', ['**Careful.**', 'The lid is hot.']],
  ['> The ferry leaves when\n> the tide turns.', ['The ferry leaves when\n> the tide turns.']],
  ['Dear Ana,\nThe boat is in.', ['Dear Ana,', 'The boat is in.']],
  ['lights off\nplay some jazz', ['lights off', 'play some jazz']],
  ['Come now. 5 people wait, e.g. Ana, since Jan. 4.', ['Come now.', '5 people wait, e.g. Ana, since Jan. 4.']],
  ['a) Open the box.\nb) Take it out.', ['Open the box.', 'Take it out.']],
  [`+++\ntitle = "A"\n+++\n:::tip\nGo on.\n:::\n\n$$\nx = a\n$$\n${'- '.repeat(40)}\nStop.`, ['Go on.', 'Stop.']],
  ['🎉 We won 🎉🎉', ['We won']],
  ['Bring the 🧾', ['Bring the 🧾']],
])('finds the sentences of %j', async (text, sentences) => {
  expect(await sentencesOf(text)).toEqual(sentences);
});

it('ends no sentence within a kept string', async () => {
  expect(await sentencesOf('Open Wow! Mail now.', ['Wow! Mail'])).toEqual(['Open Wow! Mail now.']);
});

it('loses nothing', async () => {
  const piece = fc.constantFrom(
    'Go',
    'on',
    '.',
    '? ',
    ' ',
    '\n',
    '\r\n',
    '\n\n',
    '- ',
    '> ',
    '#',
    '`',
    '```',
    '\t',
    '|',
    '😀',
    '\\',
    '**',
  );
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 40 }), async (pieces) => {
      expect((await splitText(pieces.join(''))).map(({ text }) => text).join('')).toBe(pieces.join(''));
    }),
    { seed: 1, numRuns: 500 },
  );
});
