import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { Readable } from 'node:stream';
import { createGzip } from 'node:zlib';
import { InputError } from '../errors.ts';
import { makeFolder, writeAtomically } from '../files.ts';
import { GZIP_NAME } from './lines.ts';

const ROWS_PER_WRITE = 1000;

/** Fails now for a file that could not be written later. With `insteadOfReplacing`, also for one that exists. */
export function checkWritable(path: string, insteadOfReplacing?: string): void {
  if (existsSync(path)) {
    if (!statSync(path).isFile()) throw new InputError(`Cannot write ${path}: it is not a file.`);
    if (insteadOfReplacing) throw new InputError(`${path} already exists. ${insteadOfReplacing}`);
  }
  let folder = dirname(resolve(path));
  while (!existsSync(folder)) folder = dirname(folder);
  if (!statSync(folder).isDirectory()) throw new InputError(`Cannot write ${path}: ${folder} is not a folder.`);
  try {
    accessSync(folder, constants.W_OK);
  } catch {
    throw new InputError(`Cannot write ${path}: permission is denied.`);
  }
}

function* batchesOfLines(rows: readonly object[]): Generator<string> {
  for (let start = 0; start < rows.length; start += ROWS_PER_WRITE) {
    yield rows
      .slice(start, start + ROWS_PER_WRITE)
      .map((row) => `${JSON.stringify(row)}\n`)
      .join('');
  }
}

/** Writes JSON Lines, gzipped if the name ends in .gz, and makes the folder if need be. */
export async function writeJsonLines(path: string, rows: readonly object[]): Promise<void> {
  await makeFolder(dirname(path));
  const text = Readable.from(batchesOfLines(rows));
  await writeAtomically(path, GZIP_NAME.test(path) ? text.pipe(createGzip()) : text);
}
