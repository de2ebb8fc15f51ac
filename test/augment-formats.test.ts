import { parse as parseCsv } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { InputError } from '../src/errors.ts';
import { augmented } from './augment-support.ts';
import { jsonLines } from './scratch-files.ts';

const textOf = async (...given) => (await augmented(...given)).text;
const rowsOf = (text) => text.trim().split('\n').map(JSON.parse);

const rasa = `version: "3.1"
# Bikes
nlu:
  - intent: hire  # the main one
    examples: |
      - hire a [tandem](bike) in [York]{"entity": "city", "value": "york"}
  - synonym: tandem
    examples: |
      - bicycle for two
  - intent: thank
    examples:
      - text: |
          many thanks
        metadata:
          mood: glad
      - text: cheers # informal
  - regex: code
    examples: |
      - \\d{4}
`;
const phrases = [
  {
    id: 'a',
    data: [
      { text: 'come', userDefined: false },
      { text: ' at noon', alias: 'time', meta: '@sys.time', userDefined: true },
    ],
    count: 3,
  },
  { id: 'b', data: [{ text: 'come @sys.time:time' }], isTemplate: true },
];
const alexa = (samples) => ({
  interactionModel: { languageModel: { intents: [{ name: 'Stop' }, { name: 'Play', samples }], types: [] } },
});

const files = {
  'a.csv': 'Our FAQ,\n\nText,intent\n"Hello,\nyou",greet\n,\nbye , part \n  ',
  'a.tsv': 'text\tn\nsay "hi"\t1',
  'a.jsonl': '{"text": "hi there"}\n\n{ "text":"bye" }',
  'a.txt': 'hi\n\n bye \n',
  'nlu.yml': rasa,
  'Visit_usersays_en.json': JSON.stringify(phrases, null, '\t'),
  'en-GB.json': `${JSON.stringify(alexa(['play {song}']), null, 4)}\n`,
};

describe.each(Object.entries(files))('%s', (name, clean) => {
  const saved = `\ufeff${clean.replaceAll('\n', '\r\n')}`;

  test('comes back unchanged with n = 0', async () => {
    for (const text of [clean, saved]) expect(await textOf(name, text, { n: 0 })).toBe(text);
  });

  test('gives the same result with a byte-order mark and CRLF, and keeps them', async () => {
    const { text, summary } = await augmented(name, clean);
    expect(summary.added).toBeGreaterThan(0);
    expect(await textOf(name, saved)).toBe(`\ufeff${text.replaceAll('\n', '\r\n')}`);
  });
});

describe('a table', () => {
  test('keeps quotes and commas in the text, and every other cell as it was written', async () => {
    const table = 'id,question,note\n007,"Order the ""large, blue"" tarp","a,b"\n8,Who?\n';
    expect(await textOf('a.csv', table)).toBe(
      'id,question,note,generated_by\n007,"Order the ""large, blue"" tarp","a,b",\n' +
        '007,"so Order the ""large, blue"" tarp","a,b",otherwords\n8,Who?,,\n8,so Who?,,otherwords\n',
    );
  });

  test.each([
    ['Questions\n\nUTTERANCE;Intent\n;\nhi, you;greet', 'so hi, you;greet;otherwords'],
    ['Questions, March\ntext,intent\nhi,greet', 'so hi,greet,otherwords'],
    ['sep=;\n"Sample Text";"long\nnote"\nhi;x', 'so hi;x;otherwords'],
    ['Nr,Frage,Typ\n1,wie geht es,question\n2,wo ist es,question', '2,so wo ist es,question,otherwords'],
    ['text\nhi', 'so hi,otherwords'],
  ])('finds the header and the text of %j', async (table, last) => {
    expect((await textOf('a.csv', table)).split('\n').at(-1)).toBe(last);
  });

  test('takes the column that is asked for, in any case', async () => {
    expect(await textOf('a.csv', 'ask,reply\na b,c d', { column: 'REPLY' })).toContain('a b,so c d,otherwords');
  });

  test('never gains a formula', async () => {
    const { text, summary } = await augmented('a.csv', 'text\nsum', { n: 5 }, () => ['=a', '+b', '-c', '@d', 'e=1']);
    expect(text).toBe('text,generated_by\nsum,\ne=1,otherwords');
    expect(summary.dropped.format).toBe(4);
  });

  test('can be augmented again, from its original rows only', async () => {
    expect(await textOf('a.csv', await textOf('a.csv', 'text\nhi\n'), { n: 2 })).toBe(
      'text,generated_by\nhi,\nwell hi,otherwords\nso hi,otherwords\n',
    );
  });

  test('holds any cells, whatever its delimiter and line ends', async () => {
    const cell = fc.string({ unit: fc.constantFrom('a', ' ', ',', ';', '"', '\t', '\n', '\r\n', 'é') });
    const layout = fc.record({
      delimiter: fc.constantFrom(',', ';', '\t'),
      record_delimiter: fc.constantFrom('\n', '\r\n'),
      quoted: fc.boolean(),
    });
    await fc.assert(
      fc.property(fc.array(fc.tuple(cell, cell, cell), { minLength: 1 }), layout, async (cells, layout) => {
        const rows = cells.map(([left, text, right], row) => [left, `${row}${text}.`, right]);
        const table = stringify([['id', 'text', 'note'], ...rows], { ...layout, quoted_match: /[\r\n]/ });
        expect(await textOf('a.csv', table, { n: 0 })).toBe(table);
        const read = parseCsv(await textOf('a.csv', table), { delimiter: layout.delimiter, relax_quotes: true });
        expect(read.slice(1)).toEqual(
          rows.flatMap(([left, text, right]) => [
            [left, text, right, ''],
            [left, `so ${text}`, right, 'otherwords'],
          ]),
        );
      }),
      { seed: 1, numRuns: 60 },
    );
  });
});

describe('JSON Lines', () => {
  test('keep their other values as they were written', async () => {
    expect(await textOf('a.jsonl', '{"id": 12345678901234567890, "text": "hi", "p": 1.0}\n')).toContain(
      '\n{"id": 12345678901234567890, "text": "so hi", "p": 1.0, "generated_by": "otherwords"}\n',
    );
  });

  test.each([
    ['code points', [{ start: 5, end: 9, slot: 'city' }], [{ start: 11, end: 15, slot: 'city' }]],
    ['UTF-16 units', [{ start: 6, end: 10, value: 'York' }], [{ start: 13, end: 17, value: 'York' }]],
    ['strings', [{ startPos: '5', endPos: '9' }], [{ startPos: '11', endPos: '15' }]],
    ['triples', { entities: [[5, 9, 'city']] }, { entities: [[11, 15, 'city']] }],
  ])('have their offsets moved, in %s', async (_, slots, moved) => {
    const line = jsonLines([{ text: '🚲 to York now', slots }]);
    const [, added] = rowsOf(await textOf('a.jsonl', line, {}, () => ['🚲🚲 ride to York']));
    expect(added.slots).toEqual(moved);
  });

  test('lose a paraphrase in which a slot is missing or could be in two places', async () => {
    const slots = [
      { start: 4, end: 15, slot: 'account' },
      { start: 19, end: 23, slot: 'means' },
    ];
    const outputs = ['card credit card card', 'pay credit card', 'discard credit card', 'by card, pay credit card'];
    const line = jsonLines([{ text: 'pay credit card by card', slots }]);
    const { text, summary } = await augmented('a.jsonl', line, { n: 4 }, (_, keep) => {
      expect(keep).toEqual(['credit card', 'card']);
      return outputs;
    });
    expect(rowsOf(text)[1].slots).toMatchObject([
      { start: 13, end: 24 },
      { start: 3, end: 7 },
    ]);
    expect(summary).toMatchObject({ added: 1, dropped: { annotation: 3 } });
  });
});

describe('Rasa', () => {
  test('gains annotated examples for its intents alone', async () => {
    expect(await textOf('nlu.yml', rasa)).toBe(
      rasa
        .replace(/ {6}- (hire a .*\n)/, '$&      - so $1')
        .replace('glad\n', '$&      - text: "so many thanks"\n')
        .replace('informal\n', '$&      - text: "so cheers"\n'),
    );
  });

  test('never gains markup', async () => {
    const outputs = ['a [b](c)', 'x\n- intent: y', '/greet', `a $\{HOME}`, '*v: #w "y" &z'];
    const { nlu } = parseYaml(await textOf('nlu.yml', rasa, { n: 5 }, (text) => (text === 'cheers' ? outputs : [])));
    expect(nlu[2].examples.slice(2)).toEqual([{ text: '*v: #w "y" &z' }]);
  });

  test('gains nothing from an example with one value under two labels', async () => {
    const text = 'nlu:\n- intent: go\n  examples: |\n    - from [York](from) to [York](to)\n';
    expect(await augmented('nlu.yml', text)).toMatchObject({ text, summary: { short: 1 } });
  });
});

test("Dialogflow's parts are cut again, under a new id and in the file's layout", async () => {
  const name = 'Visit_usersays_en.json';
  const text = await textOf(name, files[name], {}, () => ['at noon, please']);
  const data = [
    { ...phrases[0].data[1], text: 'at noon' },
    { text: ', please', userDefined: false },
  ];
  const id = expect.stringMatching(/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/);
  expect(JSON.parse(text)).toEqual([phrases[0], { id, data, count: 0 }, phrases[1]]);
  expect(text).toBe(JSON.stringify(JSON.parse(text), null, '\t'));
});

test('a TSV file with one column is not taken for CSV', async () => {
  expect(await textOf('a.tsv', 'text\nHi, where is it\n')).toBe(
    'text\tgenerated_by\nHi, where is it\t\nso Hi, where is it\totherwords\n',
  );
});

test('Alexa gets only samples that it allows', async () => {
  const allowed = ['Please, play {song}.', 'I’d like {song} at six p.m.', 'Can you re-play {song}?'];
  const refused = ['play {song} 2 times', "{song}'s next", 'play {song} & stop', '{song}!', 'play {song} by {who}'];
  const text = await textOf('en-GB.json', files['en-GB.json'], { n: 9 }, () => [...refused, ...allowed]);
  const samples = ['play {song}', 'Please play {song}', "I'd like {song} at six p.m.", 'Can you re-play {song}'];
  expect(text).toBe(`${JSON.stringify(alexa(samples), null, 4)}\n`);
});

test.each([
  ['a.csv', 'ask,reply\nWho is it?,It is me.', {}, /which column .*"ask", "reply".*--column/],
  ['a.csv', 'text,id\nhi,1', { column: 'txt' }, /no column named "txt".*"text", "id"/],
  ['a.csv', 'How do I pay?,billing\nWhere is it?,orders', {}, /needs a header row/],
  ['a.csv', 'hi there,greet\ngood day,greet', {}, /needs a header row/],
  ['a.csv', 'text,intent\nYes, please,agree', {}, /line 2: the row has 3 cells/],
  ['a.csv', 'text,intent\n', {}, /no examples/],
  ['a.csv', '\n', {}, /is empty/],
  ['a.txt', 'hi', { target: 5 }, /needs intents/],
  ['a.txt', 'hi', { n: 51 }, /n must be a whole number from 0 to 50/],
  ['a.txt', 'hi', { colum: 'a' }, /Unknown option: colum/],
  ['a.jsonl', '{"text":"hi"}\n{"text":7}', {}, /line 2: "text" must be text/],
  ['a.jsonl', '{"text":"hi"}\n{"text"', {}, /line 2: .*not valid JSON/],
  ['a.jsonl', '{"text":"hi","slots":[{"start":1,"end":9}]}', {}, /line 1: the offsets 1 to 9/],
  ['a.jsonl', '{"text":"go to York","e":[{"start":1,"end":2,"value":"to"}]}', {}, /line 1: the offsets 1 to 2/],
  ['a.txt.gz', 'hi', {}, /Unpack it/],
  ['a.yml', 'intents: [a]', {}, /no "nlu" list/],
  ['a.yml', 'nlu:\n- intent: a\n examples: |', {}, /line 3: .*not valid YAML/],
  ['a.yml', 'nlu:\n- intent: a\n  examples: hi', {}, /line 2: write "examples: \|"/],
  ['a.json', '{"name":"Hours"}', {}, /neither an Alexa/],
  ['a.json', '[{"text":"hi"}]', {}, /item 1: .*JSON Lines/],
  ['a.xlsx', 'PK', {}, /Cannot augment a.xlsx/],
])('refuses %s holding %j', async (name, text, options, message) => {
  const error = await augmented(name, text, options).catch((error) => error);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain('\n');
});
