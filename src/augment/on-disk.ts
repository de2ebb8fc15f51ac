import { existsSync, statSync } from 'node:fs';
import { chmod, readdir, readFile, rename, rm, rmdir, writeFile } from 'node:fs/promises';
import { basename, join, resolve, sep } from 'node:path';
import { pipeline, Readable } from 'node:stream';
import { createGzip } from 'node:zlib';
import { InputError } from '../errors.ts';
import { makeFolder, partialSuffix } from '../files.ts';
import { GZIP_NAME } from '../formats/lines.ts';
import { checkWritable } from '../formats/write.ts';
import type { Abortable } from '../library.ts';
import type { Engine } from './chunks.ts';
import { PHRASES_NAME } from './documents/dialogflow.ts';
import { FORMATS, formatOf } from './documents/index.ts';
import { Job } from './job.ts';
import { completeWork } from './saved-work.ts';
import type { AugmentOptions, Reporting, Summary } from './types.ts';

export const PROGRESS_SUFFIX = '.otherwords-progress';
const CHARACTERS_PER_WRITE = 1 << 16;
/** With this many examples, the last pass is long enough to look like a hang. */
const SLOW_TO_WRITE = 10_000;

export interface DiskOptions extends AugmentOptions, Reporting, Abortable {
  /** The file to write or, for a Dialogflow agent, a new folder. */
  out: string;
  /** Replaces a file at `out`, even if that is the input. */
  force?: boolean;
}

type Output = AsyncIterable<{ file: number; text: string }>;

/** An agent's files of training phrases: the English ones, if it has any. */
async function phraseFiles(folder: string): Promise<string[]> {
  const names = (await readdir(folder, { recursive: true })).filter((name) => PHRASES_NAME.test(name)).sort();
  // macOS leaves a ._ file of metadata beside each one that it zips.
  const all = names.filter((name) => !basename(name).startsWith('._'));
  if (all.length === 0) throw new InputError(`${folder} is not a Dialogflow agent: it has no *_usersays_*.json file.`);
  const english = all.filter((name) => /^en\b/i.test(PHRASES_NAME.exec(name)?.[1] ?? ''));
  return english.length > 0 ? english : all;
}

function checkOut(input: string, isFolder: boolean, { out, force }: DiskOptions): void {
  if (isFolder) {
    if (existsSync(out)) throw new InputError(`${out} already exists. An agent is written to a new folder.`);
    if (resolve(out).startsWith(resolve(input) + sep))
      throw new InputError(`Choose an --out that is outside ${input}.`);
  } else {
    const [from, to] = [input, out].map(formatOf);
    if (from && to && from !== to && FORMATS.includes(from) && FORMATS.includes(to))
      throw new InputError(`The output has the input's format, so ${out} should end in .${from}.`);
  }
  checkWritable(out, force ? undefined : 'Choose another --out, or add --force.');
}

async function writeOne(path: string, output: Output, gzipped: boolean): Promise<void> {
  async function* batches(): AsyncGenerator<string> {
    let batch = '';
    for await (const { text } of output) {
      batch += text;
      if (batch.length < CHARACTERS_PER_WRITE) continue;
      yield batch;
      batch = '';
    }
    yield batch;
  }
  await writeFile(path, gzipped ? pipeline(Readable.from(batches()), createGzip(), () => {}) : batches(), {
    flush: true,
  });
}

async function writeAgent(path: string, output: Output, input: string, names: string[]): Promise<void> {
  const texts = new Map<string, string>();
  for await (const { file, text } of output) texts.set(names[file], (texts.get(names[file]) ?? '') + text);
  await makeFolder(path);
  for (const name of (await readdir(input, { recursive: true })).sort()) {
    const [from, to] = [join(input, name), join(path, name)];
    if (statSync(from).isDirectory()) await makeFolder(to);
    else await writeFile(to, texts.get(name) ?? (await readFile(from)), { flush: true });
  }
}

/** The work is kept in a folder beside `out`, from which the finished output is moved into place. */
export async function augmentOnDisk(engine: Engine, input: string, all: DiskOptions): Promise<Summary> {
  const { out, force, signal, onProgress, onNotice, ...options } = all;
  if (typeof input !== 'string' || typeof out !== 'string' || out === '')
    throw new InputError('The input and out must both be paths.');
  const kind = existsSync(input) ? statSync(input) : undefined;
  if (kind && !kind.isFile() && !kind.isDirectory())
    throw new InputError(`${input} is read more than once, so it cannot be a pipe. Save it as a file.`);
  const names = kind?.isDirectory() ? await phraseFiles(input) : undefined;
  checkOut(input, !!names, all);
  const job = await Job.open(names?.map((name) => join(input, name)) ?? [input], options, signal);

  const folder = resolve(out) + PROGRESS_SUFFIX;
  const partial = join(folder, `${process.pid}${partialSuffix}`);
  await makeFolder(folder);
  try {
    const output = job.output(await completeWork(job, engine, folder, all));
    if (job.total >= SLOW_TO_WRITE) onNotice?.('Choosing among the paraphrases, and writing the output.');
    await rm(partial, { recursive: true, force: true });
    await (names ? writeAgent(partial, output, input, names) : writeOne(partial, output, GZIP_NAME.test(out)));
    // A long time may have passed.
    checkOut(input, !!names, all);
    if (existsSync(out)) await chmod(partial, statSync(out).mode);
    await rename(partial, out);
  } catch (error) {
    await rm(partial, { recursive: true, force: true });
    // It stays if it holds any answers.
    await rmdir(folder).catch(() => {});
    throw error;
  }
  await rm(folder, { recursive: true, force: true });
  return job.summary;
}
