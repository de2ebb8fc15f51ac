// Faults that paraphrasers are known for, on the embedded model.

import { load } from 'otherwords';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { wordsOf } from '../src/text/words.ts';
import { cli } from './support.ts';

let model;
beforeAll(async () => {
  model = await load();
});
afterAll(() => model.dispose());

const count = (text, part) => text.split(part).length - 1;

async function paraphrasesOf(text, options) {
  const { paraphrases } = await model.paraphrase(text, options);
  expect(paraphrases.length).toBeGreaterThan(0);
  return paraphrases.map((paraphrase) => paraphrase.text);
}

it.each([
  ['zxqv blorp ##', 'does not look like English'],
  ['Wo kann ich hier ein Fahrrad leihen?', 'does not look like English'],
  ['Кошка спит на окне.', /English|no words/],
  ['5508 2291', 'no words'],
  ['{greeting} https://example.com', 'no words'],
  ['word '.repeat(300), 'limit of 256 tokens'],
  ['x'.repeat(5_000_000), 'limit of 100,000 characters'],
])('invents nothing, and says why: $1', async (text, reason) => {
  expect(await model.paraphrase(text)).toEqual({
    source: text,
    paraphrases: [],
    shortfall: expect.stringMatching(reason),
  });
});

it.each(['Good night.', 'The gate is locked.', 'tick tick tick'])(
  'gives eight different wordings of "%s", or a reason',
  async (text) => {
    const { paraphrases, shortfall } = await model.paraphrase(text, { n: 8 });
    const wordings = [text, ...paraphrases.map((paraphrase) => paraphrase.text)].map((one) => wordsOf(one).join());
    expect(new Set(wordings).size).toBe(wordings.length);
    expect(shortfall === undefined).toBe(paraphrases.length === 8);
  },
);

it.each([
  ['Track parcel QX-71(B)/09 today.', ['QX-71(B)/09'], ['QX-71(B)/09']],
  ['Firmware 4.12.7 costs $1,204.50.', [], ['4.12.7', '$1,204.50']],
  ['Does NASA allow an iPad in Houston?', [], ['NASA', 'iPad', 'Houston', '?']],
  ['Send Zoë the 🧾 for 抹茶 today.', ['today'], ['Zoë', '🧾', '抹茶', 'today']],
  ['Hi {guest}, room {{id}} is ready.', [], ['{guest}', '{{id}}']],
  ['Drive Oluwaseun from Tartu to Pärnu.', [], ['Oluwaseun', 'rom Tartu', 'to Pärnu']],
  ['You can read more at https://example.com/a?b=1 if you like.', [], ['https://example.com/a?b=1']],
])('carries what matters through %s', async (source, keep, spans) => {
  for (const text of await paraphrasesOf(source, { keep })) {
    for (const span of spans) expect(count(text, span), text).toBe(1);
    expect(text).not.toMatch(/<|\b[XYZ]\b/);
  }
});

it.each([
  [
    'Ferry bookings fell 14% in March.',
    [/ferry/i, /14%/, /March/, /fell|fall|drop|down|decl|decreas|lower|less|fewer/],
  ],
  [
    'I disapprove of the plan and will not sign.',
    [
      /disapprov|refuse|reject|disagree|oppos|object|against|dissatis|(not|n't) (agree|approve|like|support|accept)/,
      /(not|n't|nor).* sign/,
    ],
  ],
])('keeps the facts of %s', async (source, patterns) => {
  for (const text of await paraphrasesOf(source)) for (const pattern of patterns) expect(text).toMatch(pattern);
});

describe('longer texts', () => {
  it('keep their layout and code', async () => {
    const code = '```sh\npump --prime\n```\n';
    for (const text of await paraphrasesOf(`## Setup\n\n- Plug in the pump.\n- Open the valve.\n\n${code}`))
      expect(text).toMatch(new RegExp(`^## Setup\n\n- [^\n]*pump[^\n]*\n- [^\n]*valve[^\n]*\n\n${code}$`));
  });

  it('keep their sentences in order', async () => {
    for (const text of await paraphrasesOf('The bell rang. Class began. Rain fell. We stayed in.'))
      expect(text).toMatch(/^[^.]*bell[^.]*\. [^.]*(class|lesson)[^.]*\. [^.]*rain[^.]*\. [^.]*\bwe\b[^.]*\.$/i);
  });

  it('come back whole', async () => {
    const sentence =
      'After the barge docked, the crew unloaded the mail, refuelled, swapped two lifeboats, repainted the ramp and left at 05:40 for Tiree.';
    for (const text of await paraphrasesOf(Array(30).fill(sentence).join(' ')))
      expect([count(text, '05:40'), count(text, 'Tiree')]).toEqual([30, 30]);
  });

  it('say which sentence found no paraphrase', async () => {
    const { shortfall } = await model.paraphrase('Today was a hard day. Tick tick tick.', { n: 1 });
    expect(shortfall).toBe('Sentence 2 has no paraphrase that passed the checks, so it is kept as it is.');
  });

  it('keep a sentence that is too long as it is, and say so', async () => {
    const long = `It ${'went on and '.repeat(100)}ended.`;
    const { paraphrases, shortfall } = await model.paraphrase(`Today was a hard day. ${long}`, { n: 1 });
    expect(paraphrases[0].text.endsWith(`. ${long}`)).toBe(true);
    expect(shortfall).toBe('Sentence 2 is longer than the limit of 256 tokens, so it is kept as it is.');
  });
});

it('reads odd spacing as ordinary spacing, and answers in the style of the source', async () => {
  const texts = await paraphrasesOf('where  can i   buy a ticket ');
  expect(texts).toEqual(await paraphrasesOf('where can i buy a ticket'));
  for (const text of texts) expect(text).toMatch(/^[a-z' ,]+$/);
});

describe('score', () => {
  it.each([
    ['Cancel the order if it ships late.', 'Cancel the order.'],
    ['Book a table.', 'Book a table by the window.'],
    ['The dog chased the postman.', 'The postman chased the dog.'],
    ['Prices rose last year.', 'Prices fell last year.'],
    ['I lost my wallet on the train.', 'I lost my coat on the train.'],
    ['It rained. We left.', 'It was raining. We stayed.'],
  ])('rejects %s → %s', async (source, candidate) => {
    const { meaning, accepted } = await model.score(source, candidate);
    expect([meaning < 0.5, accepted]).toEqual([true, false]);
  });

  it('agrees with paraphrase on what it returned and on what it rejected', async () => {
    const source = 'can you send my order to {address} on friday';
    const { paraphrases, rejected } = await model.paraphrase(source, { explain: true });
    const checked = rejected.filter(({ reason }) => !reason.includes('unlikely'));
    expect((await model.paraphrase(source)).paraphrases).toEqual(paraphrases);
    expect(Math.min(paraphrases.length, checked.length)).toBeGreaterThan(0);
    for (const { text, ...scores } of paraphrases)
      expect(await model.score(source, text)).toEqual({ ...scores, accepted: true });
    for (const { text, reason } of checked)
      expect(await model.score(source, text)).toMatchObject({ accepted: false, reason });
  });

  it('is a command, whose threshold can be moved', async () => {
    const args = ['score', 'Book a table.', 'Book a table by the window.'];
    expect(await cli(args)).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Rejected\. Its meaning scores/) });
    const { stdout } = await cli([...args, '--min-meaning', '0', '--json']);
    expect(JSON.parse(stdout)).toEqual({ meaning: expect.any(Number), novelty: 0.5, accepted: true });
    expect(await cli(['score', 'Book a table.', ' '])).toMatchObject({ code: 2 });
  });
});
