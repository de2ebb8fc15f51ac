import { expect, test } from 'vitest';
import { expectAgreement, fixture, table } from '../../test/metrics/agreement.ts';
import { porterStem } from './porter.ts';
import { tokens13a } from './tokens.ts';
import { wilcoxon } from './wilcoxon.ts';

test.each(table.corpora)('gives the values of nltk, sacrebleu and rouge-score for $name', (corpus) =>
  expectAgreement(corpus, { tokenizer: fixture('tokenizer.json'), vectors: fixture('vectors.txt') }),
);

test.each(table.pairedScores)("gives scipy's Wilcoxon p for $name", ({ first, second, p }) => {
  expect(wilcoxon(first, second).p / p).toBeCloseTo(1, 9);
});

test("gives NLTK's stems", () => {
  expect(Object.keys(table.stems).map(porterStem)).toEqual(Object.values(table.stems));
});

test("gives sacreBLEU's 13a tokens", () => {
  expect(Object.keys(table.tokens).map((text) => tokens13a(text).join(' '))).toEqual(Object.values(table.tokens));
});
