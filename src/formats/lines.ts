import { createReadStream } from 'node:fs';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { InputError, messageOf } from '../errors.ts';

export const MAX_LINE_LENGTH = 1_000_000;
export const GZIP_NAME = /\.gz$/i;

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder, not a file',
  EACCES: 'permission is denied',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'it is not UTF-8 text. Save it as UTF-8',
  Z_DATA_ERROR: 'it is damaged, or not gzipped although its name ends in .gz',
  Z_BUF_ERROR: 'the gzipped data is cut short',
};

function openBytes(path: string | undefined): Readable {
  if (path === undefined) return process.stdin;
  const file = createReadStream(path);
  // The pipeline passes a failure on to the stream that it returns, so its callback has nothing to do.
  return GZIP_NAME.test(path) ? pipeline(file, createGunzip(), () => {}) : file;
}

/** The text of a file (gunzipped if its name ends in .gz), or of standard input, piece by piece and without a BOM. */
export async function* readText(path: string | undefined): AsyncGenerator<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  try {
    for await (const bytes of openBytes(path)) yield decoder.decode(bytes, { stream: true });
    decoder.decode();
  } catch (error) {
    const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
    throw new InputError(`Cannot read ${path ?? 'standard input'}: ${cause}.`);
  }
}

/** Streams the lines of a file, or of standard input, in constant memory. Blank lines are included. */
export async function* readLines(path: string | undefined): AsyncGenerator<string> {
  let linesRead = 0;
  let unfinished = '';
  let afterReturn = false;
  const checked = (line: string): string => {
    if (line.length <= MAX_LINE_LENGTH) return line;
    const limit = MAX_LINE_LENGTH.toLocaleString('en');
    throw lineError(path, linesRead + 1, `the line is longer than the limit of ${limit} characters.`);
  };
  for await (const text of readText(path)) {
    // A CRLF may fall across two pieces.
    const lines = (afterReturn ? text.replace(/^\n/, '') : text).split(/\r\n|\n|\r/);
    afterReturn = text.endsWith('\r');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    for (const line of lines) {
      yield checked(line);
      linesRead++;
    }
    checked(unfinished);
  }
  if (unfinished !== '') yield unfinished;
}

export function lineError(path: string | undefined, line: number, problem: string): InputError {
  return new InputError(`${path ?? 'Standard input'}, line ${line}: ${problem}`);
}
