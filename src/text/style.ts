// Case, punctuation and line breaks. A model reads a tidy sentence, and its outputs get the source's habits back.

import { lineBreak, unwrapped } from './split.ts';
import { plain } from './words.ts';

const word = /[\p{L}\p{M}\p{N}]+/gu;
const ending = /(?<![.?!…:;,。？！])[.?!…:;,。？！]*$/;
const questionOpening =
  /^(?:what|when|where|which|who|whose|why|how|is|are|am|was|were|does|did|has|can|could|would|will|should|shall|may|(?:do|have) (?:i|you|we|they))(?:n?'?[st])?\b/i;

/** As in "After that, can I go?" */
const laterQuestion =
  /, (?:(?:what|when|where|why|how)(?: \w+)? )?(?:is|are|am|was|were|do|does|did|can|could|would|will|should) (?:i|you|we|they|there|my)\b/i;

const capitalised = (text: string): string =>
  text.replace(/^(["'(¿¡]*)(\p{Ll})(?!\p{L}*\p{Lu})/u, (found) => found.toUpperCase());
const endingOf = (text: string): string => text.match(ending)?.[0] ?? '';

export const isAsked = (text: string): boolean => /[?？]/.test(endingOf(text.replace(/["'”’)]$/, '')));

/** In these two, a capital says nothing about a word. */
const isShouted = (text: string): boolean => !/\p{Ll}/u.test(text) && /\p{Lu}{2}\S* \S+ /u.test(text);
const isTitle = (text: string): boolean =>
  !/(?:^| )\p{Ll}/u.test(text) && / (?:Do|Is|My|To|The|A|For|You|In|Of) \S+ /.test(`${text} `);

/** With capitals only where they mean something. Lone letters are left, since they may be stand-ins. */
export function quietened(text: string): string {
  if (!isShouted(text) && !isTitle(text)) return text;
  return capitalised(text.replace(/\p{L}{2,}|\bA\b|(?<=['’])\p{L}/gu, (found) => found.toLowerCase()));
}

/** An English sentence as a careful writer would type it. */
export function tidy(text: string): string {
  const cased = capitalised(quietened(plain(text)).replace(/(?<=^| )i(?=['\s])/g, 'I'));
  if (/[.?!]["')]*$/.test(cased)) return cased;
  return cased.replace(ending, questionOpening.test(cased) || laterQuestion.test(cased) ? '?' : '.');
}

/** A name that the source lacks keeps its capital, so that the rules see it. */
function lowered(text: string, sourceWords: readonly string[]): string {
  const known = new Set(['i', ...sourceWords.map((found) => found.toLowerCase())]);
  return text.replace(word, (found, at: number) =>
    known.has(found.toLowerCase()) || !/[\p{L}\p{N},] $/u.test(text.slice(0, at)) ? found.toLowerCase() : found,
  );
}

function inCaseOf(source: string, text: string): string {
  if (isShouted(source)) return text.toUpperCase();
  if (isTitle(source)) return text.replace(/(?<=^| )\p{Ll}/gu, (letter) => letter.toUpperCase());
  const words: string[] = source.match(word) ?? [];
  const names = words.filter((found, index) => /\p{Lu}/u.test(index > 0 ? found : found.slice(1)));
  const startsLow = /^["'“‘(¿¡]*\p{Ll}/u.test(source);
  // Lone capitals are stand-ins or "I".
  const allLow = startsLow && names.every((name) => /^.\d*$/u.test(name));
  const based = allLow
    ? lowered(text, words)
    : startsLow
      ? text.replace(/^\p{Lu}(?!\p{Lu})/u, (letter) => letter.toLowerCase())
      : text;
  const written = new Set(based.match(word));
  const lost = new Map(
    names
      .filter((name) => !written.has(name) && !words.includes(name.toLowerCase()))
      .map((name) => [name.toLowerCase(), name]),
  );
  const named = based.replace(word, (found) => lost.get(found.toLowerCase()) ?? found);
  return /^["'“‘(¿¡]*\p{Ll}+(?!\p{L})/u.test(source) ? named : capitalised(named);
}

function withEndingOf(source: string, text: string): string {
  if (/[.?!]["'”’)]+$/.test(source) || /[.?!]["')]+$/.test(text)) return text;
  const wanted = endingOf(source);
  return wanted === '' || isAsked(source) === isAsked(text) ? text.replace(ending, wanted) : text;
}

function withQuotesOf(source: string, text: string): string {
  const singles = /’/.test(source) ? text.replace(/(?<=^|[\s(])'/g, '‘').replaceAll("'", '’') : text;
  return /[“”]/.test(source) ? singles.replace(/(?<=^|[\s(])"/g, '“').replaceAll('"', '”') : singles;
}

/** Each line break goes to the first space that lies as far through the text as it did, and starts no list. */
function wrappedLike(source: string, text: string): string {
  const breaks = [...source.matchAll(lineBreak)];
  return text.replace(/ (?![-*+>#]|\d+[.)] )/g, (space, at: number) => {
    const isLastChance = breaks.length > text.slice(at + 1).split(' ').length - 1;
    const isDue = breaks.length > 0 && (isLastChance || (at + 3) / text.length >= breaks[0].index / source.length);
    return isDue ? (breaks.shift() as RegExpMatchArray)[0] : space;
  });
}

export function inStyleOf(source: string, text: string): string {
  const flat = unwrapped(source);
  return wrappedLike(source, withQuotesOf(flat, withEndingOf(flat, inCaseOf(flat, text))));
}
