import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { InputError, messageOf } from './errors.ts';

/** Marks a file that was still being written. Only a killed process leaves one behind. */
export const partialSuffix = '.partial';

/** Readers see the old file or the whole new one. It takes chunks, so weights are never copied into one buffer. */
export async function writeAtomically(path: string, content: Parameters<typeof writeFile>[1]): Promise<void> {
  const partial = `${path}.${process.pid}${partialSuffix}`;
  try {
    await writeFile(partial, content, { flush: true });
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}

export async function makeFolder(path: string): Promise<void> {
  await mkdir(path, { recursive: true }).catch((error) => {
    throw new InputError(`${path} cannot be created: ${messageOf(error)}`);
  });
}

export function writeJson(path: string, value: unknown): Promise<void> {
  return writeAtomically(path, `${JSON.stringify(value, null, 2)}\n`);
}

export async function readJson(path: string): Promise<unknown> {
  try {
    return JSON.parse(new TextDecoder().decode(await readFile(path)));
  } catch (error) {
    throw new InputError(`${path} cannot be read as JSON: ${messageOf(error).split('\n')[0]}`);
  }
}
