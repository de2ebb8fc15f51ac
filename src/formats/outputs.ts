import { InputError } from '../errors.ts';
import { sentenceKey } from './clusters.ts';
import { convertRecords } from './corpus.ts';
import { JSON_LINE_START, JSON_LINES_NAME, jsonLineRecords } from './json.ts';
import { isFilled, readLines } from './lines.ts';
import type { Fields } from './rows.ts';

interface OutputRow {
  source?: unknown;
  outputs: string[];
}

function outputRowOf({ source, outputs }: Fields): OutputRow {
  // `paraphrase --json` gives each text inside an object.
  const texts = Array.isArray(outputs) ? outputs.map((output) => output?.text ?? output) : undefined;
  if (!texts?.every((text) => typeof text === 'string')) throw new InputError('"outputs" must be a list of texts.');
  return { source, outputs: texts };
}

async function readOutputRows(path: string, expected: number): Promise<OutputRow[]> {
  const lines = await Array.fromAsync(readLines(path));
  if (JSON_LINES_NAME.test(path) || JSON_LINE_START.test(lines.find(isFilled) ?? '')) {
    return convertRecords(path, jsonLineRecords(lines), outputRowOf);
  }
  // A blank line is an empty output, unless it comes after the last row.
  while (lines.length > expected && lines.at(-1)?.trim() === '') lines.pop();
  return lines.map((line) => ({ outputs: [line.trim()] }));
}

export function checkRowCount(system: string, rows: number, expected: number): void {
  if (rows !== expected)
    throw new InputError(`${system} has outputs for ${rows} rows, but the data has ${expected} paraphrase rows.`);
}

/** A system's outputs for these examples, from one text a line or from rows of `{ source, outputs }`. */
export async function readOutputs(path: string, examples: readonly { source: string }[]): Promise<string[][]> {
  const rows = await readOutputRows(path, examples.length);
  checkRowCount(path, rows.length, examples.length);
  return rows.map(({ source, outputs }, row) => {
    if (typeof source !== 'string' || sentenceKey(source) === sentenceKey(examples[row].source)) return outputs;
    const [theirs, ours] = [source, examples[row].source].map((text) => JSON.stringify(text));
    throw new InputError(`${path}, row ${row + 1}: the source is ${theirs}, but the data has ${ours} there.`);
  });
}
