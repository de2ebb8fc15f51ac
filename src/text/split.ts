// Finds the sentences of plain text or Markdown. Headings, code, tables, markers and spacing lie between them.

import type { Nodes } from 'mdast';
import { splitSentences } from './sentences.ts';
import { type Range, replaceRanges, unbreakableRanges } from './spans.ts';

export interface Part {
  text: string;
  isSentence: boolean;
}

/** With the indentation or quote marks of the next line. */
export const lineBreak = /[ \t]*\r?\n[ \t>]*/g;

export const unwrapped = (text: string): string => text.replace(lineBreak, ' ');

/** About forty pages. */
export const mostTextCharacters = 100_000;
export const textTooLong = `The text is longer than the limit of ${mostTextCharacters.toLocaleString('en')} characters.`;

const mayBeMarkdown = /\n|^(?:[#>|<[]|[-*+] |\d+[.)] |```|~~~)/;
/** Front matter, formulas and the fences of admonitions, which CommonMark takes for paragraphs. */
const notProse = /(?<![\s\S])(---|\+\+\+)\r?\n[\s\S]*?\n\1(?=\r?$)|^\$\$\r?\n[^$]*\$\$|^:::.*/gm;
/** Nothing that people read is nested so deep, and the parser slows down on it. */
const deepNesting = /^(?:[ \t]*(?:[>*+-]|\d+[.)])){40}.*/gm;
const isTableRule = (line: string): boolean => /^[\s>|:-]+$/.test(line) && line.includes('|') && line.includes('-');
/** A shorter line that is followed by a capital was ended on purpose. */
const wrappedLength = 50;

const emoji = '[\\p{Extended_Pictographic}\\p{RI}\\p{EMod}\\u200d\\ufe0f]';
const leadIn = new RegExp(`^(?:\\[[ xX]\\] |\\(?[a-z]\\) |[\\s>•]|${emoji})*`, 'u');
const trailing = new RegExp(`[\\s\\\\]|${emoji}`, 'u');
/** An emoji after one of these stands for a word. */
const needsNoun = /\b(?:an?|the|my|your|some|of|for|to|with|is|like|love)$/i;

const blanked = (text: string, filler: string): string => filler.repeat(text.length);

async function paragraphsOf(text: string): Promise<Range[]> {
  if (!mayBeMarkdown.test(text)) return [[0, text.length]];
  const { fromMarkdown } = await import('mdast-util-from-markdown');
  const within = (node: Nodes): Range[] => {
    if (node.type === 'paragraph')
      return [[marked + (node.position?.start.offset ?? 0), marked + (node.position?.end.offset ?? 0)]];
    return 'children' in node ? node.children.flatMap(within) : [];
  };
  // The parser would not count a byte-order mark in its offsets.
  const body = [notProse, deepNesting].reduce(
    (rest, pattern) => rest.replace(pattern, (found) => blanked(found, '\n')),
    text.replace(/^\ufeff/, ''),
  );
  const marked = text.length - body.length;
  // Inline markup is found as spans, so only the blocks need parsing.
  const inline = ['attention', 'labelStartLink', 'labelStartImage', 'labelEnd', 'codeText', 'htmlText', 'autolink'];
  const tree = fromMarkdown(body, { extensions: [{ disable: { null: inline } }] });
  return within(tree).filter(
    (range) =>
      !text
        .slice(...range)
        .split('\n')
        .some(isTableRule),
  );
}

/** As long as the paragraph, but with nothing that would end a sentence falsely. */
function shadowOf(paragraph: string, keep: readonly string[]): string {
  const hidden = replaceRanges(paragraph, unbreakableRanges(paragraph, keep), (span) => {
    const [, stop = ''] = span.match(/([.?!])[*_]+$/) ?? [];
    return blanked(span, 'X').slice(stop.length) + stop;
  });
  const isProse = /[.?!:]["'”’)]?$/.test(hidden);
  // A full stop before a number ends a sentence unless it ends an abbreviation, which Unicode's rules cannot tell.
  const ended = hidden
    .replace(/(?<=\b(?:no|pp?|figs?|approx|vs|jan|feb|mar|apr|aug|sept?|oct|nov|dec))\.(?= \d)/gi, 'x')
    .replace(/(?<=[a-z]\. )[\d$€£]/g, 'X');
  return ended.replace(/(?<![ \t])[ \t]*\r?\n[ \t>]*/g, (found, at: number) => {
    const isHard = found.startsWith('  ') || hidden[at - 1] === '\\';
    const next = hidden.slice(at + found.length, at + found.length + 4);
    const [goesOn, isLong] = [/^\p{Ll}/u.test(next), at - hidden.lastIndexOf('\n', at - 1) > wrappedLength];
    const isWrap = (isProse ? goesOn || isLong : goesOn && isLong) && !/^\(?[a-z]\) /.test(next);
    return isWrap && !isHard ? blanked(found, ' ') : found;
  });
}

/** Without the markers, spaces and decorative emoji around it. */
function trimmed(piece: string): Range {
  const start = piece.match(leadIn)?.[0].length ?? 0;
  const characters = [...piece];
  const words = characters.slice(0, characters.findLastIndex((character) => !trailing.test(character)) + 1).join('');
  const end = needsNoun.test(words.slice(-10)) ? piece.trimEnd().length : words.length;
  return [start, Math.max(start, end)];
}

/** Joining the parts gives the text back. No sentence ends within one of `keep`. */
export async function splitText(text: string, keep: readonly string[] = []): Promise<Part[]> {
  const parts: Part[] = [];
  let done = 0;
  for (const [first, last] of await paragraphsOf(text)) {
    let at = first;
    for (const { length } of splitSentences(shadowOf(text.slice(first, last), keep))) {
      const [start, end] = trimmed(text.slice(at, at + length)).map((offset) => at + offset);
      at += length;
      if (!/\p{L}/u.test(text.slice(start, end))) continue;
      parts.push(
        { text: text.slice(done, start), isSentence: false },
        { text: text.slice(start, end), isSentence: true },
      );
      done = end;
    }
  }
  return [...parts, { text: text.slice(done), isSentence: false }].filter((part) => part.text !== '');
}

/** As `splitText`, but spaces around a single line are no layout. */
export function partsOf(text: string, keep: readonly string[]): Promise<Part[]> {
  return splitText(text.trim().includes('\n') ? text : text.trim(), keep);
}

export function sentencesIn(parts: readonly Part[]): string[] {
  return parts.flatMap(({ text, isSentence }) => (isSentence ? [text] : []));
}
