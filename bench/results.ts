import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';

const folder = new URL('../results/', import.meta.url);

/** Writes results/NAME.json: the figures, with the command, machine and commit that gave them. */
export function writeResults(name: string, command: string, rows: readonly object[]): void {
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  const hardware = `${cpus()[0].model.trim()}, ${availableParallelism()} cores, ${memory}, Node ${process.versions.node}`;
  mkdirSync(folder, { recursive: true });
  const commit = execFileSync('git', ['rev-parse', '--short', 'HEAD'], { cwd: folder, encoding: 'utf8' }).trim();
  writeFileSync(new URL(`${name}.json`, folder), `${JSON.stringify({ command, hardware, commit, rows }, null, 2)}\n`);
}
