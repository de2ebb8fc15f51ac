import { InputError } from '../errors.ts';
import { ALIGNED_NAME, alignedRecords } from './aligned.ts';
import { JSON_LINES_NAME, jsonDocumentRecords, jsonLineRecords } from './json.ts';
import { isFilled, peek, readRawLines } from './lines.ts';
import { at, type Fields, isParaphrase, type Located, type Row, rowOf } from './rows.ts';
import { tableRecords } from './table.ts';

/** The records of a file in any supported format. It is read once, so that a pipe will do. */
async function* recordsOf(path: string): AsyncGenerator<Located> {
  if (ALIGNED_NAME.test(path)) return yield* alignedRecords(path);
  if (/\.json(\.gz)?$/i.test(path)) return yield* jsonDocumentRecords(path);
  const lines = readRawLines(path);
  try {
    const { head, all } = await peek(lines, 1, isFilled);
    const first = head.find(isFilled)?.trim();
    if (first === undefined) return;
    yield* JSON_LINES_NAME.test(path) || first.startsWith('{') ? jsonLineRecords(all) : tableRecords(path, all);
  } finally {
    await lines.return(undefined);
  }
}

/** Turns each record into a value or passes over it, and says where in the file any fault lies. */
export async function convertRecords<T>(
  path: string,
  records: AsyncIterable<Located>,
  convert: (fields: Fields) => T | undefined,
): Promise<T[]> {
  const values: T[] = [];
  for await (const { place, fields } of records) {
    const value = at(`${path}, ${place}`, () => convert(fields()));
    if (value !== undefined) values.push(value);
  }
  return values;
}

/** Every row of a corpus, non-paraphrases included. docs/data.md lists the formats. */
export async function readCorpus(path: string): Promise<Row[]> {
  const rows = await convertRecords(path, recordsOf(path), rowOf);
  if (rows.length === 0) throw new InputError(`${path} is empty: it holds no pairs.`);
  return rows;
}

export function paraphrasesIn(corpus: readonly Row[], path: string): Row[] {
  const rows = corpus.filter(isParaphrase);
  if (rows.length === 0) throw new InputError(`${path} holds no paraphrase pairs: every row is labelled 0.`);
  return rows;
}

export async function readParaphrases(path: string): Promise<Row[]> {
  return paraphrasesIn(await readCorpus(path), path);
}
