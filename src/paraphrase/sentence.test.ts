import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { seededRandom, shuffled } from '../random.ts';
import { Sentence } from './sentence.ts';

const isAscii = (text) => /^[\s -z]*$/.test(text);
const count = (text, part) => text.split(part).length - 1;

it('passes no output, however garbled, that loses, repeats or invents a protected span', async () => {
  const spans = [
    '{who}',
    'https://a.example/b',
    'ZK-40',
    'MP3',
    'Q4',
    '$12.50',
    '🚲',
    'Tõnu',
    'Baker Street',
    'gold plan',
    'nine',
  ];
  const edit = fc.tuple(
    fc.constantFrom('drop', 'repeat', 'lower', 'swap', 'add'),
    fc.nat(),
    fc.constantFrom('7', '{x}', 'Leeds', 'K', 'soon'),
  );
  let passed = 0;
  await fc.assert(
    fc.property(fc.subarray(spans), fc.array(edit, { maxLength: 2 }), fc.nat(), (chosen, edits, seed) => {
      const source = `We sent ${shuffled(chosen, seededRandom(seed)).join(' and ')} back again.`;
      const sentence = new Sentence(source, ['gold plan'], isAscii);
      const words = sentence.readable().replace('sent', 'posted').split(/ +/);
      for (const [kind, place, extra] of edits) {
        const at = 1 + (place % (words.length - 2));
        const word = words[at];
        const replacements = {
          drop: [],
          repeat: [word, 'or', word],
          lower: [word.toLowerCase()],
          swap: [extra],
          add: [word, 'or', extra],
        };
        words.splice(at, 1, ...replacements[kind]);
      }
      const candidate = sentence.restored(words.join(' '));
      if (edits.length === 0) expect(sentence.faultIn(candidate)).toBeUndefined();
      if (sentence.faultIn(candidate)) return;
      passed++;
      for (const span of [...spans, '7', '{x}', 'Leeds'])
        expect(count(candidate, span), candidate).toBe(count(source, span));
    }),
    { seed: 1, numRuns: 2000 },
  );
  expect(passed).toBeGreaterThan(700);
});

it('does not take padding or inflection for rewording', () => {
  const sentence = new Sentence('Open the gate.', [], isAscii);
  for (const text of ['open the gate', 'Please just open a gate now!', 'Opens the gates.'])
    expect(sentence.faultIn(text)).toBe('It has the words of the source.');
});

it('takes a rare first word for a name, and lets no line break into a kept string', () => {
  const sentence = new Sentence('Sarah wants the\ngold plan.', ['gold plan'], isAscii, (word) => word !== 'Sarah');
  expect(sentence.faultIn('Susan asks for the\ngold plan.')).toContain('name');
  expect(sentence.faultIn('Sarah asks for the gold\nplan.')).toContain('does not keep');
  expect(sentence.faultIn('The gold plan is\nwhat Sarah asks for.')).toBeUndefined();
});

it('sees a name that is invented for a lower-case source, or that only begins like the first word', () => {
  const lower = new Sentence('book a table', [], () => true);
  expect(lower.faultIn(lower.restored('Reserve a table in Leeds.'))).toMatch('name');
  const named = new Sentence(
    'Priya wants a refund.',
    [],
    () => true,
    () => false,
  );
  expect(named.faultIn('Priyanka asks for a refund.')).toMatch('name');
});
