import { memoised } from '../memoised.ts';
import { porterStem } from './porter.ts';

export type Tokens = readonly string[];
export type Tokenise = (text: string) => Tokens;

/** Speeds up a tokeniser whose tokens never span a space, by cutting each word only once. */
export function wordByWord(tokenise: Tokenise): Tokenise {
  const tokensOf = memoised(tokenise);
  return (text) => {
    const tokens: string[] = [];
    for (const word of text.split(' ')) for (const token of tokensOf(word)) tokens.push(token);
    return tokens;
  };
}

// What Python, unlike JavaScript, takes for a space.
const SPACE = String.raw`\t-\r\x1c-\x20\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000`;
const INSIDE_TOKEN = [
  // Anything but ASCII punctuation, of which only the apostrophe is allowed.
  String.raw`[^${SPACE}!-&(-/:-@[-\x60{-~]+`,
  String.raw`(?<!\d)-`,
  // A point or comma between digits. The script takes such marks two at a time, so one that ends a run may stick too.
  String.raw`[.,](?=\d)(?<=(?:\d|(?:^|[^\d.,])[.,])(?:[.,]{2})*[.,])`,
];
const TOKEN_13A = new RegExp(`(?:${INSIDE_TOKEN.join('|')})+|[^${SPACE}]`, 'g');

function withoutMarkup(text: string): string {
  return text
    .trimEnd()
    .replaceAll('<skipped>', '')
    .replaceAll('-\n', '')
    .replaceAll('&quot;', '"')
    .replaceAll('&amp;', '&')
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>');
}

/** The "13a" tokens of WMT's mteval script, sacreBLEU's default. */
export function tokens13a(text: string): Tokens {
  return (/[<&\n]/.test(text) ? withoutMarkup(text) : text).match(TOKEN_13A) ?? [];
}

export function lowerCase13a(text: string): Tokens {
  return tokens13a(text.toLowerCase());
}

const UNSPACED = ['Han', 'Hiragana', 'Katakana', 'Thai', 'Lao', 'Khmer', 'Myanmar']
  .map((script) => `\\p{Script=${script}}`)
  .join('');
const WORD = new RegExp(
  `[${UNSPACED}]\\p{M}*|[[\\p{L}\\p{N}]--[${UNSPACED}]][[\\p{L}\\p{N}\\p{M}]--[${UNSPACED}]]*`,
  'gv',
);

/** Lower-cased words in any script, or characters where a script has no spaces. On ASCII, `rouge-score`'s tokens. */
export function wordsOfAnyScript(text: string): Tokens {
  return text.normalize().toLowerCase().match(WORD) ?? [];
}

/** `rouge-score`'s tokeniser with stemming on. It keeps only a-z and 0-9. */
export function stemmedAsciiWords(text: string): Tokens {
  return (text.toLowerCase().match(/[a-z0-9]+/g) ?? []).map((word) => (word.length > 3 ? porterStem(word) : word));
}
