import { expect, it } from 'vitest';
import { scratchFiles } from '../../test/scratch-files.ts';
import { readTexts } from './texts.ts';

const at = scratchFiles();

it('reads a file as people save it like a clean one', async () => {
  const texts = await readTexts(at('saved.txt', '\ufeff{name} is late. Why?\r\n\r\n  "Yes,\u00a0sir" \r\n \t\r\n'));
  expect(texts).toEqual(['{name} is late. Why?', '"Yes, sir"']);
});

it('splits a paragraph into its sentences', async () => {
  const sentences = Array.from({ length: 300 }, (_, index) => `Dr. J. Lee paid $3.50 for parcel ${index}.`);
  expect(await readTexts(at('paragraph.txt', sentences.join(' ')))).toEqual(sentences);
});

it.each([
  ['blank.txt', '\n \n', 'is empty'],
  ['table.csv', 'id,text\n1,Hello\n', 'one text a line'],
  ['list.txt', '[\n"Hello"\n]', 'one text a line'],
  ['tabs.txt', '1\tHello\n', 'one text a line'],
  ['rows.txt', '\n{"text": "Hello"}\n', 'one text a line'],
])('refuses %s', async (name, content, message) => {
  await expect(readTexts(at(name, content))).rejects.toThrow(message);
});
