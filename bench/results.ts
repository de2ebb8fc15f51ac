import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';

const folder = new URL('../results/', import.meta.url);

export function hardware(): string {
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  return `${cpus()[0].model.trim()}, ${availableParallelism()} cores, ${memory}, Node ${process.versions.node}`;
}

/** The rows now in results/NAME.json. */
export function readResults<Row>(name: string): Row[] {
  const file = new URL(`${name}.json`, folder);
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')).rows : [];
}

/** Writes results/NAME.json: the figures, with the command, machine and commit that gave them. */
export function writeResults(name: string, command: string, rows: readonly object[]): void {
  mkdirSync(folder, { recursive: true });
  const commit = execFileSync('git', ['rev-parse', '--short', 'HEAD'], { cwd: folder, encoding: 'utf8' }).trim();
  const results = { command, hardware: hardware(), commit, rows };
  writeFileSync(new URL(`${name}.json`, folder), `${JSON.stringify(results, null, 2)}\n`);
}
