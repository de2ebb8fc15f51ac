import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../random.ts';
import { mean, sumVectors } from './arithmetic.ts';
import { bleu, bleuStatistics } from './bleu.ts';
import { pairedBootstrap } from './bootstrap.ts';
import { embeddingSimilarity } from './embedding.ts';
import { meteorScorer } from './meteor.ts';
import { ngramsOf } from './ngrams.ts';
import { rouge } from './rouge.ts';
import { templateSimilarity } from './template-similarity.ts';
import { wordsOfAnyScript } from './tokens.ts';
import { wilcoxon } from './wilcoxon.ts';

fc.configureGlobal({ seed: 1 });
const word = fc.constantFrom('open', 'opens', 'door', 'doors', 'gate', 'the');
const sentence = fc.array(word, { maxLength: 9 });
const variant = fc.constantFrom('sacrebleu', 'nltk');
const meteor = meteorScorer((stem) => new Set(stem === 'door' ? ['gate'] : []));

test('n-grams get the same number exactly when they are the same words', async () => {
  await fc.assert(
    fc.property(fc.array(sentence), (sentences) => {
      ngramsOf(sentences, 4).forEach((ngrams, extra) => {
        const texts = sentences.flatMap((words) =>
          words.slice(extra).map((_, at) => words.slice(at, at + extra + 1).join(' ')),
        );
        const numbers = ngrams.sentences.flat();
        expect(numbers.map((number) => numbers.indexOf(number))).toEqual(texts.map((text) => texts.indexOf(text)));
        expect(ngrams.distinct).toBe(new Set(texts).size);
      });
    }),
  );
});

test('BLEU, ROUGE and METEOR stay between 0 and 1', async () => {
  await fc.assert(
    fc.property(sentence, sentence, variant, (output, reference, variant) => {
      const bleus = [1, 2, 3, 4].map((order) => bleu(bleuStatistics(output, [reference], variant), order, variant));
      for (const score of [...bleus, ...Object.values(rouge(output, reference)), meteor(output, reference)]) {
        expect(score).toBeGreaterThanOrEqual(0);
        expect(score).toBeLessThanOrEqual(1);
      }
    }),
  );
});

test('an output that is one of the references has a BLEU of 1, whatever the others', async () => {
  await fc.assert(
    fc.property(fc.array(word, { minLength: 4 }), fc.array(sentence), variant, (output, others, variant) => {
      expect(bleu(bleuStatistics(output, [...others, output], variant), 4, variant)).toBe(1);
    }),
  );
});

test('ROUGE is symmetric, and ROUGE-L never exceeds ROUGE-1', async () => {
  await fc.assert(
    fc.property(sentence, sentence, (one, other) => {
      expect(rouge(one, other)).toEqual(rouge(other, one));
      expect(rouge(one, other).rougeL).toBeLessThanOrEqual(rouge(one, other).rouge1);
    }),
  );
});

test('where sources have unequal numbers of outputs, each slot weighs as much as it has rows', () => {
  const right = bleuStatistics(['open'], [['open']], 'nltk');
  const wrong = bleuStatistics(['door'], [['open']], 'nltk');
  expect(bleu(sumVectors([right, right, [...right, ...wrong]]), 1, 'nltk')).toBe(3 / 4);
});

test.each([
  ['Η γάτα, κοιμάται!', ['η', 'γάτα', 'κοιμάται']],
  ['बिल्ली सो रही है।', ['बिल्ली', 'सो', 'रही', 'है']],
  ['猫はiPadで寝る', ['猫', 'は', 'ipad', 'で', '寝', 'る']],
  ['cafe\u0301', ['café']],
])("ROUGE's words in %s", (text, words) => {
  expect(wordsOfAnyScript(text)).toEqual(words);
});

test('Extrema keeps the positive of two values as far from zero', () => {
  const vectors = new Map(Object.entries({ down: [-1, 0], up: [1, 0] }));
  expect(embeddingSimilarity(['down', 'up'], ['up'], vectors)).toEqual({
    embeddingAverage: 0,
    embeddingExtrema: 1,
    embeddingGreedy: 0.5,
  });
});

test('template similarity is the share of pairs that agree', () => {
  expect(templateSimilarity(['S', 'S', 'S', 'NP'])).toBe(3 / 6);
});

describe('significance tests', () => {
  const average = ([total, rows]) => total / rows;
  const asRows = (scores) => scores.map((score) => [score, 1]);

  test("Wilcoxon's p is a probability that does not depend on which system comes first", async () => {
    await fc.assert(
      fc.property(fc.array(fc.tuple(fc.nat(20), fc.nat(20)), { minLength: 1, maxLength: 70, size: 'max' }), (pairs) => {
        const [first, second] = [0, 1].map((side) => pairs.map((pair) => pair[side]));
        const { p } = wilcoxon(first, second);
        expect(p > 0 && p <= 1).toBe(true);
        expect(wilcoxon(second, first).p).toBe(p);
      }),
    );
  });

  test('the bootstrap of a mean agrees with normal theory', () => {
    const random = seededRandom('scores');
    const noise = Array.from({ length: 400 }, random);
    const standardError = Math.sqrt(mean(noise.map((value) => (value - mean(noise)) ** 2)) / noise.length);
    const [first, second] = [noise, noise.map(() => mean(noise) - 1.96 * standardError)].map(asRows);
    const { interval, p } = pairedBootstrap(first, second, average, 0);
    expect(Math.abs(p - 0.05)).toBeLessThan(0.02);
    expect(Math.abs(interval[0] / standardError)).toBeLessThan(0.25);
    expect(Math.abs(interval[1] / standardError - 3.92)).toBeLessThan(0.25);
  });

  test('a system does not differ from itself', () => {
    expect(wilcoxon([1, 2], [1, 2]).p).toBe(1);
    expect(pairedBootstrap(asRows([1, 2]), asRows([1, 2]), average, 0)).toEqual({
      difference: 0,
      interval: [0, 0],
      p: 1,
    });
  });

  test('unequal numbers of scores are an error', () => {
    expect(() => wilcoxon([1, 2, 3], [1, 2])).toThrow(/3 and 2/);
    expect(() => pairedBootstrap(asRows([1]), [], average, 0)).toThrow(/1 and 0/);
  });
});
