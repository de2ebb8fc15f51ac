import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { augmentFile } from '../src/augment/index.ts';
import { Wordings } from '../src/augment/wordings.ts';
import { augmented, fakeModel, withOpeners } from './augment-support.ts';

const addedIn = (text) => text.split('\n').flatMap((row) => (row.endsWith(',otherwords') ? [row.slice(0, -11)] : []));

test('no added example repeats another, or is closer to another intent', async () => {
  const table = 'text,intent\nlock my card,lock\nfreeze the card,lock\nwhere is my parcel,track\nmy parcel card,track';
  const outputs = {
    'lock my card': ['Freeze the card!', 'where is the parcel', 'please lock my parcel card'],
    'freeze the card': ['freeze this card', 'FREEZE this card.'],
    'my parcel card': ['please lock my parcel card'],
  };
  const { text, summary } = await augmented('a.csv', table, { n: 3 }, (text) => outputs[text] ?? []);
  expect(addedIn(text)).toEqual(['please lock my parcel card,lock', 'freeze this card,lock']);
  expect(summary).toMatchObject({ examples: 4, added: 2, short: 4, dropped: { repeat: 3, otherIntent: 1 } });
});

test('a target is shared evenly, and examples make up for one that falls short', async () => {
  const full = Array.from({ length: 9 }, (_, row) => `full ${row},full`);
  const table = ['text,label', 'red,colour', 'green,colour', 'blue,colour', 'mute,none', ...full].join('\n');
  const { text, summary } = await augmented('a.csv', table, { target: 8 }, (text) => {
    expect(text).not.toMatch(/full/);
    return ['blue', 'mute'].includes(text) ? [] : withOpeners(text);
  });
  expect(addedIn(text)).toEqual(
    ['so red', 'well red', 'now red', 'so green', 'well green'].map((text) => `${text},colour`),
  );
  expect(summary).toMatchObject({ short: 1, shortfalls: [{ name: 'none', reason: '1 of 8 examples.' }] });
});

test('no intent passes its target, and each reaches it if the model has enough', async () => {
  const intents = fc.array(fc.integer({ min: 0, max: 5 }), { minLength: 1, maxLength: 150, size: 'max' });
  await fc.assert(
    fc.property(intents, fc.integer({ min: 1, max: 40 }), async (intents, target) => {
      const table = ['text,intent', ...intents.map((intent, row) => `row${row},i${intent}`)].join('\n');
      const { text } = await augmented('a.csv', table, { target });
      for (const intent of new Set(intents)) {
        const had = intents.filter((other) => other === intent).length;
        expect(text.split(`,i${intent},`).length - 1).toBe(Math.max(had, Math.min(target, 9 * had)));
      }
    }),
    { seed: 1, numRuns: 30 },
  );
});

test("the model is given paraphrase's options, and progress is reported", async () => {
  const model = fakeModel(withOpeners);
  const options = { n: 2, seed: 7, keep: ['gold'], words: 'same' };
  const lines = Buffer.from(Array.from({ length: 70 }, (_, row) => `gold ${row}\n`).join(''));
  const done = [];
  await augmentFile(model, 'a.txt', lines, { ...options, onProgress: (progress) => done.push(progress) });
  expect(model.calls[0]).toMatchObject({ text: 'gold 0', options });
  expect(done).toEqual([64, 70].map((done) => ({ done, total: 70 })));
  await expect(augmentFile(model, 'a.txt', lines, { signal: AbortSignal.abort() })).rejects.toThrow(/aborted/);
});

test('the set of wordings holds what it was given as it grows, and nothing else', () => {
  const wordings = new Wordings();
  const hashes = Array.from({ length: 6000 }, (_, index) => Wordings.hash(`text ${index}`));
  for (const hash of hashes.slice(0, 3000)) wordings.add(hash);
  expect(hashes.map((hash) => wordings.has(hash))).toEqual(hashes.map((_, index) => index < 3000));
});
