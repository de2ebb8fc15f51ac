// Reads files that hold a text in each row: tables, JSON Lines and plain text.

import { InputError } from '../errors.ts';
import { type ColumnOptions, findColumns } from './columns.ts';
import { isHeader, likeliestHeader } from './header.ts';
import { JSON_LINE_START, JSON_LINES_NAME, objectOnLine } from './json.ts';
import { isFilled, nameOf, peek, readRawLines, type Source } from './lines.ts';
import { at, type Fields, tidy } from './rows.ts';
import { openTable, type Table } from './table.ts';

const SAMPLE_ROWS = 200;
const TABLE_NAME = /\.(csv|tsv)(\.gz)?$/i;

/** The rows' `raw` texts add up to the file, after a table's titles and header. `text` is empty if a row has none. */
export interface TextRow {
  line: number;
  raw: string;
  text: string;
  intent?: string;
}

export interface TextTable extends Omit<Table, 'rows'> {
  kind: 'table';
  rawHeader: string;
  column: number;
  rows: AsyncIterable<TextRow & { cells: string[] }>;
}

export interface TextObjects {
  kind: 'objects';
  key: string;
  rows: AsyncIterable<TextRow & { fields: Fields }>;
}

export type TextRows = TextTable | TextObjects | { kind: 'lines'; rows: AsyncIterable<TextRow> };

async function* numbered(lines: AsyncIterable<string>): AsyncGenerator<TextRow> {
  let line = 0;
  for await (const raw of lines) yield { line: ++line, raw, text: tidy(raw) };
}

async function textTable(
  name: string,
  lines: AsyncGenerator<string>,
  options: ColumnOptions,
  advice: string,
): Promise<TextTable> {
  const table = await openTable(name, lines, (headers) => likeliestHeader(headers, options.column));
  const { headings } = table;
  const rawHeader = (await table.rows.next()).value?.raw ?? '';
  const { head, all } = await peek(table.rows, SAMPLE_ROWS, ({ cells }) => cells.some(isFilled));
  const body = head.map(({ cells }) => cells).filter((cells) => cells.some(isFilled));
  const sample = headings.map((heading, column) => ({ heading, cells: body.map((cells) => cells[column]) }));
  if (!isHeader(headings, body, options.column))
    throw new InputError(`${name} needs a header row that names its columns, such as text and intent. ${advice}`);
  const { text, intent = -1 } = findColumns(name, sample, options, advice);
  async function* rows(): TextTable['rows'] {
    for await (const row of all)
      yield { ...row, text: tidy(row.cells[text] ?? ''), intent: tidy(row.cells[intent] ?? '') || undefined };
  }
  return { ...table, kind: 'table', rawHeader, column: text, rows: rows() };
}

async function textObjects(
  name: string,
  lines: AsyncGenerator<string>,
  options: ColumnOptions,
  advice: string,
): Promise<TextObjects> {
  async function* objects(): AsyncGenerator<TextRow & { fields: Fields }> {
    for await (const row of numbered(lines))
      yield { ...row, fields: row.text === '' ? {} : at(`${name}, line ${row.line}`, () => objectOnLine(row.raw)) };
  }
  const { head, all } = await peek(objects(), SAMPLE_ROWS, ({ text }) => text !== '');
  const keys = [...new Set(head.flatMap(({ fields }) => Object.keys(fields)))];
  const sample = keys.map((heading) => ({ heading, cells: head.map(({ fields }) => fields[heading]) }));
  const columns = findColumns(name, sample, options, advice);
  const [key, intentKey] = [keys[columns.text], keys[columns.intent ?? -1]];
  async function* rows(): TextObjects['rows'] {
    for await (const row of all) {
      const [text, intent] = [row.fields[key] ?? '', row.fields[intentKey] ?? ''];
      if (typeof text !== 'string') throw new InputError(`${name}, line ${row.line}: "${key}" must be text.`);
      const label = typeof intent === 'string' ? tidy(intent) : JSON.stringify(intent);
      yield { ...row, text: tidy(text), intent: label || undefined };
    }
  }
  return { kind: 'objects', key, rows: rows() };
}

/** Gives `use` the rows of a file. Its name, or else its first line, says which kind it is. */
export async function* withTextRows<T>(
  source: Source,
  options: ColumnOptions,
  advice: string,
  use: (rows: TextRows) => AsyncIterable<T>,
): AsyncGenerator<T> {
  const name = nameOf(source);
  const lines = readRawLines(source);
  try {
    const { head, all } = await peek(lines, 1, isFilled);
    const first = head.find(isFilled)?.trim();
    if (first === undefined) throw new InputError(`${name} is empty: it holds no text.`);
    if (JSON_LINES_NAME.test(name) || JSON_LINE_START.test(first))
      yield* use(await textObjects(name, all, options, advice));
    else if (TABLE_NAME.test(name) || first.includes('\t') || (options.column ?? options.intentColumn) !== undefined)
      yield* use(await textTable(name, all, options, advice));
    else yield* use({ kind: 'lines', rows: numbered(all) });
  } finally {
    await lines.return(undefined);
  }
}
