import { InputError } from '../errors.ts';
import { ALIGNED_NAME, alignedRecords } from './aligned.ts';
import { JSON_LINES_NAME, jsonDocumentRecords, jsonLineRecords } from './json.ts';
import { readLines } from './lines.ts';
import { type Fields, isParaphrase, type Located, type Row, rowOf } from './rows.ts';
import { tableRecords } from './table.ts';

/** The records of a file in any supported format. It is read once, so that a pipe will do. */
async function* recordsOf(path: string): AsyncGenerator<Located> {
  if (ALIGNED_NAME.test(path)) return yield* alignedRecords(path);
  if (/\.json(\.gz)?$/i.test(path)) return yield* jsonDocumentRecords(path);
  const rest = readLines(path);
  try {
    let blanks = 0;
    let first = await rest.next();
    for (; !first.done && first.value.trim() === ''; first = await rest.next()) blanks++;
    if (first.done) return;
    const firstLine = first.value;
    const lines = (async function* (): AsyncGenerator<string> {
      while (blanks-- > 0) yield '';
      yield firstLine;
      yield* rest;
    })();
    const isJson = JSON_LINES_NAME.test(path) || firstLine.trimStart().startsWith('{');
    yield* isJson ? jsonLineRecords(lines) : tableRecords(path, lines);
  } finally {
    await rest.return(undefined);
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
    try {
      const value = convert(fields());
      if (value !== undefined) values.push(value);
    } catch (error) {
      throw error instanceof InputError ? new InputError(`${path}, ${place}: ${error.message}`) : error;
    }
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
