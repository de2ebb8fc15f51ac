import { endingOf } from '../../formats/lines.ts';
import type { TextRow } from '../../formats/text-rows.ts';
import type { Annotated } from '../spans.ts';
import { type Example, isOneLine, type Piece } from './piece.ts';

/** A piece for each row, with its additions on the lines below. `read` is given a row without its line ending. */
export async function* rowPieces<Row extends TextRow>(
  rows: AsyncIterable<Row>,
  read: (row: Row) => { raw?: string; example: Partial<Example> & Pick<Example, 'write'> },
  firstNewline = '\n',
): AsyncGenerator<Piece> {
  let lastNewline = firstNewline;
  for await (const row of rows) {
    const ending = endingOf(row.raw);
    // The last row may have no ending of its own.
    const newline = ending || lastNewline;
    lastNewline = newline;
    const unended = row.raw.slice(0, row.raw.length - ending.length);
    const { raw = unended, example } = read({ ...row, raw: unended });
    const write = (paraphrase: Annotated): string | undefined => {
      const written = example.write(paraphrase);
      return written && newline + written;
    };
    const { text, intent } = row;
    yield { raw, ending, example: text === '' ? undefined : { text, intent, spans: [], ...example, write } };
  }
}

export function plainPieces(rows: AsyncIterable<TextRow>): AsyncGenerator<Piece> {
  return rowPieces(rows, () => ({ example: { write: ({ text }) => (isOneLine(text) ? text : undefined) } }));
}
