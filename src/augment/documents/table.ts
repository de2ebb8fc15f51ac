import { stringify } from 'csv-stringify/sync';
import { endingOf, isFilled, unmarked } from '../../formats/lines.ts';
import { headingKey } from '../../formats/rows.ts';
import type { TextTable } from '../../formats/text-rows.ts';
import { MARK, type Piece } from './piece.ts';
import { rowPieces } from './rows.ts';

// A paraphrase that a spreadsheet would run is dropped, since escaping it would put a stray mark in training data.
const FORMULA = /^\s*[=+\-@＝＋－＠]/;

/** The cells with their own quotes and spaces. Each takes one more part of the row for each delimiter that it holds. */
function rawCells(raw: string, cells: string[], delimiter: string): string[] {
  const parts = raw.split(delimiter);
  return cells.map((cell) => parts.splice(0, cell.split(delimiter).length).join(delimiter));
}

function cellLike(original: string, text: string, delimiter: string): string {
  const quoted = original.trimStart().startsWith('"');
  // Many readers of TSV know nothing of quoting, and all take an inner quotation mark as it is.
  if (delimiter === '\t' && !quoted && !/^"|[\t\r\n]/.test(text)) return text;
  return stringify([[text]], { delimiter, quoted, quoted_match: /[\r\n]/, eof: false });
}

/** With `marks`, the table gains the column that tells added rows from the others, unless it has it already. */
export async function* tablePieces(table: TextTable, marks: boolean): AsyncGenerator<Piece> {
  const { above, rawHeader, headings, delimiter, column } = table;
  const existing = headings.map(headingKey).indexOf(headingKey(MARK.name));
  const markColumn = existing >= 0 ? existing : headings.length;
  const widens = marks && existing < 0;
  const ending = endingOf(rawHeader);
  const header = rawHeader.slice(0, rawHeader.length - ending.length);
  yield { raw: above + header + (widens ? delimiter + cellLike(unmarked(header), MARK.name, delimiter) : ''), ending };
  yield* rowPieces(
    table.rows,
    ({ raw, cells }) => {
      const padding = Math.max(0, markColumn + 1 - cells.length);
      return {
        raw: widens && (cells.length > 1 || cells.some(isFilled)) ? raw + delimiter.repeat(padding) : raw,
        example: {
          isFixed: cells[markColumn]?.trim() === MARK.value,
          write({ text }) {
            if (FORMULA.test(text)) return undefined;
            const row = [...rawCells(raw, cells, delimiter), ...Array(padding).fill('')];
            row[column] = cellLike(row[column], text, delimiter);
            row[markColumn] = MARK.value;
            return row.join(delimiter);
          },
        },
      };
    },
    ending,
  );
}
