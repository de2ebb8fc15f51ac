import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { splitCorpora } from './partition.ts';
import { sentencesOf } from './rows.ts';
import { holdOut } from './split.ts';

const range = (length) => [...Array(length).keys()];
const pairsNamed = (name, length) =>
  range(length).map((row) => ({ source: `${name} ${row} a`, target: `${name} ${row} b` }));
const images = range(20).map((image) => ({
  sentences: range(5).map((caption) => `image ${image} caption ${caption + 1}`),
}));

describe('holdOut', () => {
  test('loses no pair, leaves some to train on, and puts no sentence on both sides', async () => {
    const sentence = fc.nat(40).map(String);
    const pairs = fc.array(fc.record({ source: sentence, target: sentence }), { minLength: 1, maxLength: 30 });
    await fc.assert(
      fc.property(pairs, fc.nat(40), fc.nat(), (pairs, count, seed) => {
        const { train, valid } = holdOut(pairs, count, seed);
        expect(train.length).toBeGreaterThan(0);
        expect(pairs.filter((pair) => !valid.includes(pair))).toEqual(train);
        const seen = new Set(train.flatMap(sentencesOf));
        expect(valid.flatMap(sentencesOf).filter((text) => seen.has(text))).toEqual([]);
      }),
      { seed: 1 },
    );
  });

  test('follows chains of duplicates, whatever their case and punctuation', () => {
    const chain = [
      ['Is it open?', 'Can I come in?'],
      ['can i  come in', 'May I enter?'],
      ['Enter?', 'MAY I ENTER'],
    ];
    expect(
      holdOut(
        chain.map(([source, target]) => ({ source, target })),
        1,
        0,
      ).valid,
    ).toEqual([]);
  });

  test('holds out the number asked for, by the seed, and prefers small clusters', () => {
    const pairs = [...pairsNamed('pair', 100), ...range(15).map((row) => ({ source: 'hub', target: `spoke ${row}` }))];
    const held = range(10).map((seed) => holdOut(pairs, 20, seed).valid);
    for (const valid of held) expect(valid.filter(({ source }) => source !== 'hub')).toHaveLength(20);
    expect(holdOut(pairs, 20, 0).valid).toEqual(held[0]);
    expect(held[1]).not.toEqual(held[0]);
  });
});

describe("Yu et al.'s procedure", () => {
  test('tests on the last duplicates in file order', () => {
    const pairs = pairsNamed('pair', 30);
    const rows = [...pairs, { source: 'a', target: 'b', label: 0 }];
    const { train, valid, test } = splitCorpora([rows], { procedure: 'yu', test: 5, valid: 4 });
    expect(test).toEqual(pairs.slice(25));
    expect(valid).toHaveLength(4);
    expect(new Set([...train, ...valid])).toEqual(new Set(pairs.slice(0, 25)));
  });

  test('takes images with five captions, the fifth as the source', () => {
    const { train, test } = splitCorpora([images, [{ sentences: ['a', 'b'] }]], { procedure: 'yu', test: 1, valid: 0 });
    expect(test).toEqual([{ source: 'image 19 caption 5', references: images[19].sentences.slice(0, 4) }]);
    expect(train).toHaveLength(19);
    expect(train).toContainEqual({ source: 'image 0 caption 5', target: 'image 0 caption 1' });
  });
});

describe('negatives', () => {
  const own = pairsNamed('unlike', 10).map((pair) => ({ ...pair, label: 0 }));
  const parts = splitCorpora([images, [...pairsNamed('pair', 40), ...own]], { negatives: true, test: 20, valid: 0 });
  const rows = [...parts.train, ...parts.test];
  const topic = (text) => text.split(' ', 2).join(' ');

  test('are as many as the positives, of which an image gives two', () => {
    expect([0, 1].map((label) => rows.filter((row) => row.label === label).length)).toEqual([80, 80]);
  });

  test("are a corpus's own, or else swapped within the corpus but never within a cluster", () => {
    expect(rows).toEqual(expect.arrayContaining(own));
    for (const { source, target } of rows.filter((row) => row.label === 0 && !row.source.startsWith('unlike'))) {
      expect(topic(source)).not.toBe(topic(target));
      expect(source.split(' ')[0]).toBe(target.split(' ')[0]);
    }
  });

  test('do not leak', () => {
    const seen = new Set(parts.train.flatMap(sentencesOf).map(topic));
    expect(parts.test.flatMap(sentencesOf).filter((text) => seen.has(topic(text)))).toEqual([]);
  });
});

test('sizes that leave nothing to train on are an error', () => {
  expect(() => splitCorpora([pairsNamed('pair', 10)], { test: 6, valid: 4 })).toThrow(
    /10 usable paraphrase rows are too few/,
  );
});
