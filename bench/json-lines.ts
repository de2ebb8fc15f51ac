import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';

/** Every field of every row of a gzipped JSON Lines file. */
export function readJsonLines<Row>(path: string): Row[] {
  const lines = gunzipSync(readFileSync(path)).toString().trim().split('\n');
  return lines.map((line) => JSON.parse(line));
}
