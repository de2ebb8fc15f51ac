import { expect, it } from 'vitest';
import { guideLabeller } from './guide.ts';
import { loadTemplatePredictor } from './template-file.ts';

const guideOf = guideLabeller(await loadTemplatePredictor());

it.each([
  ['The ferry leaves at noon.', 'The ferry leaves at one.', [1, 1, 1]],
  ['The ferry leaves at noon.', 'At noon, the ferry leaves.', [1, 0, 1]],
  ['The ferry leaves at noon.', 'Our boat departs at twelve.', [1, 1, 0]],
  ['The ferry leaves at noon.', 'When does our boat depart?', [1, 0, 0]],
])('labels %j and %j', (source, target, guide) => {
  expect(guideOf(source, target)).toEqual(guide);
});

it.each([
  ['A man rides a horse', '.', ['', '..', ' . .', '!', '…', '. ']],
  ['Where is the horse', '?', ['??', ' ?', '?!', '?.']],
])('finds no other syntax in how %j is closed', (text, usual, others) => {
  expect(others.map((marks) => guideOf(text + usual, text + marks)[1])).toEqual(others.map(() => 1));
});
