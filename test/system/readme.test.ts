import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { scratchFiles } from '../scratch-files.ts';

const at = scratchFiles();
const readme = readFileSync('README.md', 'utf8');
const run = async (command, ...args) => (await promisify(execFile)(command, args, { cwd: at('') })).stdout;

it("runs the README's commands, in order", async () => {
  cpSync('examples', at('examples'), { recursive: true });
  // The server has tests of its own, and would never end.
  const commands = [...readme.matchAll(/^(?:\$ )?npx otherwords (?!serve)(.*)$/gm)];
  expect(commands.length).toBeGreaterThan(3);
  for (const [, args] of commands) {
    const printed = await run('sh', '-c', `"${process.execPath}" "${resolve('dist/cli/main.js')}" ${args}`);
    if (args.startsWith('"')) expect(printed, args).not.toBe('');
  }
});

it("runs the README's program", async () => {
  mkdirSync(at('node_modules'));
  symlinkSync(resolve('.'), at('node_modules/otherwords'));
  const [, program] = readme.match(/```ts\n(.*?)```/s);
  expect(await run(process.execPath, at('program.mjs', program))).toContain('gold plan');
});
