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
  ['table.csv', 'id,text\n1,Hello there\n2,\n'],
  ['excel.csv', '\ufeffOur tickets;\r\n;\r\nIntent;QUESTION\r\ngreet;"Hello there"\r\n'],
  ['unknown.tsv', 'Nr\tFrage\n1\tHello there\n'],
  ['rows.txt', '\n{"id": 1, "body": "Hello there"}\n'],
])('finds the text column of %s', async (name, content) => {
  expect(await readTexts(at(name, content))).toEqual(['Hello there']);
});

it.each([
  ['blank.txt', '\n \n', 'is empty'],
  ['two.csv', 'asked,replied\nWho is it?,It is me.\n', /which column .* "asked", "replied"/],
  ['list.txt', '[\n"Hello"\n]', 'one text a line'],
  ['tabs.txt', '1\tHello\n', 'needs a header row'],
])('refuses %s', async (name, content, message) => {
  await expect(readTexts(at(name, content))).rejects.toThrow(message);
});
