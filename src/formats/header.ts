// Tells the header of a table of texts from its titles and its rows, though its columns may have any names.

import { isIntentHeading, isTextHeading } from './columns.ts';
import { isFilled } from './lines.ts';
import type { Header } from './table.ts';

/** Up to three words that are neither a number nor a sentence. */
const HEADING = /^(?:[\p{L}_#][^\s?!]*(?: [^\s?!]+){0,2}(?<!\.))?$/u;

const isWide = (cells: string[]): boolean => cells.filter(isFilled).length > 1;

function knownNames(headings: string[], column?: string): number {
  return (
    2 * Number(headings.some((heading) => isTextHeading(heading, column))) + Number(headings.some(isIntentHeading))
  );
}

/** A label, unlike a heading, comes again in its column. */
function readsAsHeadings(headings: string[], rows: string[][]): boolean {
  const others = rows.filter((cells) => cells.join() !== headings.join());
  return headings.every(
    (heading, at) => HEADING.test(heading) && (heading === '' || others.every((cells) => cells[at] !== heading)),
  );
}

/** The line with the most names that we know, or else the first with several cells, since most titles have one. */
export function likeliestHeader(headers: Header[], column?: string): Header {
  const filled = headers.filter(({ headings }) => headings.some(isFilled));
  const firstWide = filled.find(({ headings }) => isWide(headings))?.linesAbove ?? Infinity;
  const merit = ({ headings, delimiter, linesAbove }: Header): number => {
    const rows = filled.filter((other) => other.delimiter === delimiter).map((other) => other.headings);
    const mayBeARow = linesAbove > firstWide && column === undefined && !readsAsHeadings(headings, rows);
    return mayBeARow ? 0 : 2 * knownNames(headings, column) + Number(isWide(headings));
  };
  return filled.toSorted((one, other) => merit(other) - merit(one))[0] ?? headers[0];
}

/** False where the table seems to have no header, so that its first row would be taken for one. */
export function isHeader(headings: string[], rows: string[][], column?: string): boolean {
  const fitsMostRows = rows.filter((cells) => cells.length < headings.length).length <= rows.length / 2;
  return knownNames(headings, column) > 0 || (fitsMostRows && readsAsHeadings(headings, rows));
}
