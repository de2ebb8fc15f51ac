import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';

/** Every field of every row of a JSON Lines file, which may be gzipped. */
export function readJsonLines<Row>(path: string): Row[] {
  const bytes = readFileSync(path);
  const lines = (path.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString().trim().split('\n');
  return lines.map((line) => JSON.parse(line));
}
