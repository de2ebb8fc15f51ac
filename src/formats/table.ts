import { pipeline } from 'node:stream';
import { CsvError, parse } from 'csv-parse';
import { parse as parseAtOnce } from 'csv-parse/sync';
import { InputError } from '../errors.ts';
import { lineError, MAX_LINE_LENGTH } from './lines.ts';
import { fieldName, type Located, namedFields } from './rows.ts';

const DELIMITERS = ['\t', ',', ';', '|'];
const MAX_LINES_ABOVE_HEADER = 50;
// MSRP and SNLI never quote a cell, and their sentences may begin with a quotation mark.
const UNQUOTED_HEADINGS = ['#1 String', 'sentence1_binary_parse'];
const OPEN_QUOTE =
  'a cell begins with a quotation mark but does not end with one. Quote the cell and double its marks.';

interface Header {
  line: number;
  delimiter: string;
  headings: string[];
}

async function findHeader(path: string, lines: AsyncIterator<string>): Promise<Header> {
  for (let line = 1; line <= MAX_LINES_ABOVE_HEADER; line++) {
    const { done, value } = await lines.next();
    if (done) break;
    for (const delimiter of DELIMITERS) {
      const headings = value.split(delimiter);
      const names = headings.map(fieldName);
      if (names.includes('source') && names.includes('target')) return { line, delimiter, headings };
    }
  }
  throw new InputError(`${path} needs a header row with columns named source and target, or must be JSON Lines.`);
}

function isStrictlyQuoted(raw: string, delimiter: string): boolean {
  try {
    parseAtOnce(raw, { delimiter, trim: delimiter !== '\t' });
    return true;
  } catch {
    return false;
  }
}

/** The rows of a CSV or TSV file. The header decides the delimiter; titles above it and blank rows are passed over. */
export async function* tableRecords(path: string, lines: AsyncGenerator<string>): AsyncGenerator<Located> {
  const { line: headerLine, delimiter, headings } = await findHeader(path, lines);
  let nextLine = headerLine + 1;
  const parser = parse({
    delimiter,
    quote: UNQUOTED_HEADINGS.some((heading) => headings.includes(heading)) ? false : '"',
    trim: delimiter !== '\t',
    relax_quotes: true,
    relax_column_count: true,
    max_record_size: 4 * MAX_LINE_LENGTH,
    raw: true,
  });
  const terminated = async function* (): AsyncGenerator<string> {
    for await (const line of lines) yield `${line}\n`;
  };
  try {
    for await (const parsed of pipeline(terminated, parser, () => {})) {
      const { record: cells, raw }: { record: string[]; raw: string } = parsed;
      const line = nextLine;
      nextLine += raw.split('\n').length - 1;
      // Stray quotation marks are harmless within a line, but across lines they would swallow whole rows.
      if (nextLine > line + 1 && !isStrictlyQuoted(raw, delimiter)) throw lineError(path, line, OPEN_QUOTE);
      if (cells.every((cell) => cell.trim() === '')) continue;
      if (cells.some((cell, column) => column >= headings.length && cell.trim() !== '')) {
        const counts = `${cells.length} cells, but the header has ${headings.length}`;
        throw lineError(path, line, `the row has ${counts}. Quote any cell that holds ${JSON.stringify(delimiter)}.`);
      }
      const entries = headings.map((heading, column): [string, unknown] => [heading, cells[column]?.trim()]);
      yield { place: `line ${line}`, fields: () => namedFields(entries) };
    }
  } catch (error) {
    throw error instanceof CsvError ? lineError(path, nextLine, OPEN_QUOTE) : error;
  }
}
