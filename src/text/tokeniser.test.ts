import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { toyTokeniser } from '../../test/support.ts';
import { Tokeniser } from './tokeniser.ts';
import { trimTokeniser } from './trim.ts';

const ids = (pieces) => Object.fromEntries(pieces.map((piece, id) => [piece, id]));
const metaspace = { type: 'Metaspace', replacement: '▁', add_prefix_space: true };
const base = {
  ...toyTokeniser(),
  added_tokens: [
    { id: 0, content: '<unk>', special: true },
    { id: 1, content: '</s>', special: true },
  ],
};
const letters = [...'abc</s>жя'];
const merges = [
  ['a', 'b'],
  ['ab', 'c'],
  ['▁', 'abc'],
  ['b', 'c'],
  ['c', 'c'],
  ['cc', 'a'],
];

const kinds = {
  Unigram: {
    ...base,
    pre_tokenizer: metaspace,
    decoder: metaspace,
    model: {
      type: 'Unigram',
      unk_id: 0,
      vocab: ['<unk>', '</s>', '▁abc', 'cca', 'ab', '▁', ...letters].map((piece, id) => [piece, id < 2 ? 0 : -id]),
    },
  },
  WordPiece: {
    ...base,
    pre_tokenizer: { type: 'BertPreTokenizer' },
    model: {
      ...base.model,
      unk_token: '<unk>',
      vocab: ids(['<unk>', '</s>', 'abc', '##cca', 'ab', ...letters, ...letters.map((letter) => `##${letter}`)]),
    },
  },
  BPE: {
    ...base,
    pre_tokenizer: metaspace,
    decoder: metaspace,
    model: {
      type: 'BPE',
      unk_token: '<unk>',
      merges,
      vocab: ids(['<unk>', '</s>', ...merges.map((pair) => pair.join('')), '▁', ...letters]),
    },
  },
};

const sentence = (alphabet) =>
  fc
    .array(fc.string({ unit: fc.constantFrom(...alphabet), minLength: 1, maxLength: 6 }), {
      minLength: 1,
      maxLength: 3,
    })
    .map((words) => words.join(' '));

describe.each(Object.entries(kinds))('%s', (_, json) => {
  const whole = new Tokeniser(json);

  it('splits its corpus as before once trimmed, and still spells new Latin words', async () => {
    const property = fc.property(sentence('abcж'), sentence('abc'), (corpus, unseen) => {
      const { tokeniser, kept } = trimTokeniser(json, whole.encode(corpus));
      const trimmed = new Tokeniser(tokeniser);
      expect(trimmed.encode(corpus).map((id) => kept[id])).toEqual(whole.encode(corpus));
      expect(trimmed.decode(trimmed.encode(unseen))).toBe(unseen);
      expect(trimmed.spells(trimmed.encode('я'))).toBe(false);
    });
    await fc.assert(property, { seed: 1 });
  });

  it('treats what looks like a special token as text', () => {
    expect(whole.encode('a </s> b</s>').every((id) => whole.isText(id))).toBe(true);
  });
});

it('puts no spaces between Chinese characters that it split apart', () => {
  const normalizer = { type: 'BertNormalizer', handle_chinese_chars: true, lowercase: false };
  const tokeniser = new Tokeniser({
    ...kinds.WordPiece,
    normalizer,
    model: { ...kinds.WordPiece.model, vocab: ids(['<unk>', '</s>', '猫', '睡', 'ab']) },
  });
  expect(tokeniser.decode(tokeniser.encode('ab 猫睡'))).toBe('ab 猫睡');
});
