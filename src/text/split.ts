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

const mayBeMarkdown = /\n|^(?:[#>|<[]|[-*+] |\d+[.)] |```|~~~)/;
const frontMatter = /^---\r?\n[\s\S]*?\n---(?=\r?\n|$)/;
const tableRule = /^[ \t>|:-]*-[ :]*\|[ |:-]*$|^[ \t>]*\|[ :]*-[ |:-]*$/m;
/** Nothing that people read is nested so deep, and the parser slows down on it. */
const deepNesting = /^(?:[ \t]*(?:[>*+-]|\d+[.)])){40}/m;
/** A shorter line that is followed by a capital was ended on purpose. */
const wrappedLength = 50;

const emoji = '[\\p{Extended_Pictographic}\\p{RI}\\p{EMod}\\u200d\\ufe0f]';
const leadIn = new RegExp(`^(?:\\[[ xX]\\] |[\\s>•]|${emoji})*`, 'u');
const trailing = new RegExp(`[\\s\\\\]|${emoji}`, 'u');
/** An emoji after one of these stands for a word. */
const needsNoun = /\b(?:an?|the|my|your|some|of|for|to|with|is|like|love)$/i;

const blanked = (text: string, filler: string): string => filler.repeat(text.length);

async function paragraphsOf(text: string): Promise<Range[]> {
  if (!mayBeMarkdown.test(text)) return [[0, text.length]];
  if (deepNesting.test(text)) return [];
  const { fromMarkdown } = await import('mdast-util-from-markdown');
  const within = (node: Nodes): Range[] => {
    if (node.type === 'paragraph') return [[node.position?.start.offset ?? 0, node.position?.end.offset ?? 0]];
    return 'children' in node ? node.children.flatMap(within) : [];
  };
  // The parser would not count a byte-order mark in its offsets.
  const body = text.replace(/^\ufeff/, '\n').replace(frontMatter, (matter) => blanked(matter, '\n'));
  // Inline markup is found as spans, so only the blocks need parsing.
  const inline = ['attention', 'labelStartLink', 'labelStartImage', 'labelEnd', 'codeText', 'htmlText', 'autolink'];
  const tree = fromMarkdown(body, { extensions: [{ disable: { null: inline } }] });
  return within(tree).filter((range) => !tableRule.test(text.slice(...range)));
}

/** As long as the paragraph, but with nothing that would end a sentence falsely. */
function shadowOf(paragraph: string, keep: readonly string[]): string {
  const hidden = replaceRanges(paragraph, unbreakableRanges(paragraph, keep), (span) => {
    const [, stop = ''] = span.match(/([.?!])[*_]+$/) ?? [];
    return blanked(span, 'X').slice(stop.length) + stop;
  });
  const isProse = /[.?!:]["'”’)]?$/.test(hidden);
  return hidden.replace(/(?<![ \t])[ \t]*\r?\n[ \t>]*/g, (found, at: number) => {
    const isHard = found.startsWith('  ') || hidden[at - 1] === '\\';
    const isWrap =
      /\p{Ll}/u.test(hidden[at + found.length] ?? '') || at - hidden.lastIndexOf('\n', at - 1) > wrappedLength;
    return isProse && isWrap && !isHard ? blanked(found, ' ') : found;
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
