import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

/** Gives a function that names a file in a folder that lasts for one test file, and writes it if given content. */
export function scratchFiles() {
  const folder = mkdtempSync(join(tmpdir(), 'otherwords-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  return (name, content?) => {
    if (content !== undefined) writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
}

export const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
