import { expect, it } from 'vitest';
import { Pool } from './pool.ts';
import { Sentence } from './sentence.ts';

it('judges only what it would choose, and puts small changes last', () => {
  const pool = new Pool(new Sentence('We leave for home at dawn.', [], () => true), { n: 3, seed: 0 }, (text) =>
    text.includes('not') ? 'No.' : undefined,
  );
  const offers = {
    'We depart for home at dawn.': 0.9,
    'We do not stay.': 0.9,
    'At dawn we go home.': 0.8,
    'At dawn we head home.': 0.7,
    'Our trip home starts at sunrise.': 0.6,
  };
  for (const [text, fluency] of Object.entries(offers)) pool.offer({ text, fluency });

  const first = pool.toJudge(0.25);
  expect(first.map(({ text }) => text)).toEqual(['At dawn we go home.', 'Our trip home starts at sunrise.']);
  pool.settle(first[0], { meaning: 0.1, reason: 'Wrong.' });
  pool.settle(first[1], { meaning: 0.8, naturalness: 1 });
  for (const distance of [0.25, 0.01])
    for (const next of pool.toJudge(distance)) pool.settle(next, { meaning: 0.99, naturalness: 1 });

  expect(pool.paraphrases().map(({ text }) => text)).toEqual([
    'At dawn we head home.',
    'Our trip home starts at sunrise.',
    'We depart for home at dawn.',
  ]);
  expect(pool.rejected.map(({ reason }) => reason)).toEqual(['No.', 'Wrong.']);
});
