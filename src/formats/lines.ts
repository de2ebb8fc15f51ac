import { createReadStream } from 'node:fs';
import { pipeline, Readable } from 'node:stream';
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

/** A path, a file held in memory, or standard input if undefined. */
export type Source = string | { name: string; content: Uint8Array } | undefined;

export const nameOf = (source: Source): string =>
  typeof source === 'object' ? source.name : (source ?? 'standard input');

function openBytes(source: Source): Readable {
  if (source === undefined) return process.stdin;
  const file = typeof source === 'string' ? createReadStream(source) : Readable.from([source.content]);
  // The pipeline passes a failure on to the stream that it returns, so its callback has nothing to do.
  return GZIP_NAME.test(nameOf(source)) ? pipeline(file, createGunzip(), () => {}) : file;
}

/** The text of a source (gunzipped if its name ends in .gz), piece by piece. */
export async function* readText(source: Source, { keepMark = false } = {}): AsyncGenerator<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: keepMark });
  try {
    for await (const bytes of openBytes(source)) yield decoder.decode(bytes, { stream: true });
    decoder.decode();
  } catch (error) {
    const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
    throw new InputError(`Cannot read ${nameOf(source)}: ${cause}.`);
  }
}

/** All of a file's text, with its byte-order mark if it has one. */
export async function readWhole(source: Source, megabytes: number, advice: string): Promise<string> {
  let text = '';
  for await (const piece of readText(source, { keepMark: true })) {
    text += piece;
    if (text.length > megabytes * 1e6)
      throw new InputError(`${nameOf(source)} is over the limit of ${megabytes} MB for one document. ${advice}`);
  }
  return text;
}

/** Streams lines in constant memory, with their endings and any byte-order mark, so that they add up to the file. */
export async function* readRawLines(source: Source): AsyncGenerator<string> {
  let linesRead = 0;
  let unfinished = '';
  const checked = (line: string): string => {
    if (line.length <= MAX_LINE_LENGTH || bare(line).length <= MAX_LINE_LENGTH) return line;
    const limit = MAX_LINE_LENGTH.toLocaleString('en');
    throw lineError(nameOf(source), linesRead + 1, `the line is longer than the limit of ${limit} characters.`);
  };
  for await (const piece of readText(source, { keepMark: true })) {
    const text = unfinished + piece;
    let start = 0;
    // A final CR waits, since a CRLF may fall across two pieces.
    for (const { 0: ending, index } of text.matchAll(/\r?\n|\r(?!$)/g)) {
      yield checked(text.slice(start, index + ending.length));
      start = index + ending.length;
      linesRead++;
    }
    unfinished = checked(text.slice(start));
  }
  if (unfinished !== '') yield unfinished;
}

export const endingOf = (line: string): string => /\r?\n$|\r$/.exec(line.slice(-2))?.[0] ?? '';
export const unmarked = (text: string): string => (text.startsWith('\ufeff') ? text.slice(1) : text);
export const bare = (line: string): string => unmarked(line.slice(0, line.length - endingOf(line).length));

/** The lines alone. Blank ones are included. */
export async function* readLines(source: Source): AsyncGenerator<string> {
  for await (const line of readRawLines(source)) if (line !== '\ufeff') yield bare(line);
}

/** The first items of a stream, until `count` of them have counted, and the whole stream again. A pipe will do. */
export async function peek<T>(
  stream: AsyncGenerator<T>,
  count: number,
  counts: (item: T) => boolean = () => true,
): Promise<{ head: T[]; all: AsyncGenerator<T> }> {
  const head: T[] = [];
  for (let counted = 0; counted < count;) {
    const { done, value } = await stream.next();
    if (done) break;
    head.push(value);
    if (counts(value)) counted++;
  }
  async function* all(): AsyncGenerator<T> {
    try {
      yield* head;
      yield* stream;
    } finally {
      await stream.return(undefined);
    }
  }
  return { head, all: all() };
}

export const isFilled = (text: string): boolean => text.trim() !== '';

export function lineError(name: string, line: number, problem: string): InputError {
  return new InputError(`${name}, line ${line}: ${problem}`);
}
