import { pipeline } from 'node:stream';
import { CsvError, type Options, parse } from 'csv-parse';
import { parse as parseAtOnce } from 'csv-parse/sync';
import { InputError } from '../errors.ts';
import { isFilled, lineError, MAX_LINE_LENGTH, peek, unmarked } from './lines.ts';
import { fieldName, type Located, namedFields } from './rows.ts';

const DELIMITERS = [',', '\t', ';', '|'];
const MAX_LINES_ABOVE_HEADER = 50;
const MAX_LINES_IN_HEADER = 4;
// MSRP and SNLI never quote a cell, and their sentences may begin with a quotation mark.
const UNQUOTED_HEADINGS = ['#1 String', 'sentence1_binary_parse'];
const OPEN_QUOTE =
  'a cell begins with a quotation mark but does not end with one. Quote the cell and double its marks.';

export interface Header {
  linesAbove: number;
  delimiter: string;
  headings: string[];
}

export interface TableRow {
  line: number;
  cells: string[];
  /** As the file has it, with its line ending. */
  raw: string;
}

export interface Table extends Header {
  /** The raw text of any titles. */
  above: string;
  /** From the header on, blank ones included. */
  rows: AsyncGenerator<TableRow>;
}

const strict = (delimiter: string): Options => ({
  delimiter,
  record_delimiter: ['\r\n', '\n', '\r'],
  trim: delimiter !== '\t',
});
const lenient = (delimiter: string): Options => ({ ...strict(delimiter), relax_quotes: true });

function firstRow(text: string, options: Options): string[] | undefined {
  try {
    return parseAtOnce(unmarked(text), { ...options, to: 1 })[0];
  } catch {
    return undefined;
  }
}

/** Each of the first lines as a header, under each delimiter. For one line, the most cells come first. */
function possibleHeaders(name: string, lines: string[]): Header[] {
  // Only the name tells the delimiter of a table with one column.
  const delimiters = /\.tsv(\.gz)?$/i.test(name) ? [...new Set(['\t', ...DELIMITERS])] : DELIMITERS;
  return lines.flatMap((_, linesAbove) => {
    const text = lines.slice(linesAbove, linesAbove + MAX_LINES_IN_HEADER).join('');
    return delimiters
      .map((delimiter) => ({
        linesAbove,
        delimiter,
        headings: firstRow(text, lenient(delimiter))?.map((heading) => heading.trim()) ?? [],
      }))
      .sort((one, other) => other.headings.length - one.headings.length);
  });
}

async function* rowsOf(name: string, lines: AsyncIterable<string>, header: Header): AsyncGenerator<TableRow> {
  const { linesAbove, delimiter, headings } = header;
  const unparsed: string[] = [];
  let line = linesAbove + 1;
  // Done as each row is parsed, since a fault discards the rows that the stream has not yet handed over.
  const rowOf = (cells: string[]): TableRow => {
    const height = cells.join().split(/\r\n|\n|\r/).length;
    const raw = unparsed.splice(0, height).join('');
    // Stray quotation marks are harmless within a line, but across lines they would swallow whole rows.
    if (height > 1 && !firstRow(raw, strict(delimiter))) throw lineError(name, line, OPEN_QUOTE);
    if (cells.slice(headings.length).some(isFilled)) {
      const counts = `${cells.length} cells, but the header has ${headings.length}`;
      throw lineError(name, line, `the row has ${counts}. Quote any cell that holds ${JSON.stringify(delimiter)}.`);
    }
    line += height;
    return { line: line - height, cells, raw };
  };
  const parser = parse({
    ...lenient(delimiter),
    quote: UNQUOTED_HEADINGS.some((heading) => headings.includes(heading)) ? false : '"',
    relax_column_count: true,
    max_record_size: 4 * MAX_LINE_LENGTH,
    on_record: rowOf as unknown as Options['on_record'],
  });
  async function* fed(): AsyncGenerator<string> {
    let number = 0;
    for await (const text of lines) {
      if (++number <= linesAbove) continue;
      unparsed.push(text);
      yield number === 1 ? unmarked(text) : text;
    }
  }
  try {
    yield* pipeline(fed, parser, () => {});
  } catch (error) {
    throw error instanceof CsvError ? lineError(name, line, OPEN_QUOTE) : error;
  }
  // The parser passes over a last line of spaces.
  if (unparsed.length > 0) yield { line, cells: [], raw: unparsed.join('') };
}

/** A CSV or TSV file, from its raw lines. The header that `choose` picks decides the delimiter. */
export async function openTable(
  name: string,
  lines: AsyncGenerator<string>,
  choose: (headers: Header[]) => Header,
): Promise<Table> {
  const { head, all } = await peek(lines, MAX_LINES_ABOVE_HEADER);
  const header = choose(possibleHeaders(name, head));
  return { ...header, above: head.slice(0, header.linesAbove).join(''), rows: rowsOf(name, all, header) };
}

/** The rows of a table of pairs. Titles above the header and blank rows are passed over. */
export async function* tableRecords(path: string, lines: AsyncGenerator<string>): AsyncGenerator<Located> {
  const { headings, rows } = await openTable(path, lines, (headers) => {
    const header = headers.find(({ headings }) =>
      ['source', 'target'].every((name) => headings.map(fieldName).includes(name)),
    );
    if (header) return header;
    throw new InputError(`${path} needs a header row with columns named source and target, or must be JSON Lines.`);
  });
  await rows.next();
  for await (const { line, cells } of rows) {
    if (!cells.some(isFilled)) continue;
    const entries = headings.map((heading, column): [string, unknown] => [heading, cells[column]?.trim()]);
    yield { place: `line ${line}`, fields: () => namedFields(entries) };
  }
}
