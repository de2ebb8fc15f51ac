import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratchFiles } from '../../test/scratch-files.ts';
import { InputError } from '../errors.ts';
import { MAX_LINE_LENGTH, readLines } from './lines.ts';

const file = scratchFiles();
const READ_SIZE = 64 * 1024;

async function linesOf(path) {
  const lines = [];
  for await (const line of readLines(path)) lines.push(line);
  return lines;
}

test('lines come back whatever their ending, with or without a BOM, gzipped or not', async () => {
  const lines = fc.array(fc.string({ unit: fc.constantFrom('a', ' ', 'é', '🧾', '\t', '\u2028') }));
  await fc.assert(
    fc.property(
      lines,
      fc.constantFrom('\n', '\r\n', '\r'),
      fc.constantFrom('', '\ufeff'),
      async (lines, ending, mark) => {
        const text = mark + lines.map((line) => line + ending).join('');
        expect(await linesOf(file('plain.txt', text))).toEqual(lines);
        expect(await linesOf(file('packed.txt.gz', gzipSync(text)))).toEqual(lines);
      },
    ),
    { seed: 1, numRuns: 40 },
  );
});

test('a CRLF or a character that falls across two reads stays whole', async () => {
  const long = 'a'.repeat(READ_SIZE - 1);
  expect(await linesOf(file('crlf.txt', `${long}\r\nb`))).toEqual([long, 'b']);
  expect(await linesOf(file('emoji.txt', `${long}🧾`))).toEqual([`${long}🧾`]);
});

test.each([
  ['missing.txt', undefined, /no such file/],
  ['missing.gz', undefined, /no such file/],
  ['.', undefined, /is a folder/],
  ['latin1.txt', Buffer.from('café', 'latin1'), /not UTF-8/],
  ['utf16.txt', Buffer.from('\ufeffcafe', 'utf16le'), /not UTF-8/],
  ['plain.gz', 'not packed', /not gzipped/],
  ['cut.gz', gzipSync('a few words').subarray(0, 15), /cut short/],
  ['long.txt', `a\n${'a'.repeat(MAX_LINE_LENGTH + 1)}`, /line 2: .*limit of 1,000,000/],
])('refuses %s', async (name, content, message) => {
  const error = await linesOf(file(name, content)).catch((error) => error);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});
