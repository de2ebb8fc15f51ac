// Installs the committed tree as users do, with no flags or variables.

import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { scratchFiles } from '../scratch-files.ts';

const at = scratchFiles();
// `npm run` exports this checkout's own settings, which a user's shell does not have.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_|ORT_|ONNXRUNTIME_)/i.test(name)),
);
const run = async (cwd, command, ...args) => (await promisify(execFile)(command, args, { cwd, env })).stdout;
const question = 'How do I reset my password?';

const typedProgram = `
import { load, type Result } from 'otherwords';
import { type TrainOptions, train } from 'otherwords/training';
import * as evaluation from 'otherwords/evaluation';

const model = await load();
const result: Result = await model.paraphrase('${question}', { n: 5, seed: 0 });
for (const { text } of result.paraphrases) console.log(text);
export const others: [(options: TrainOptions) => unknown, object] = [train, evaluation];
// @ts-expect-error The types are real ones.
export const wrong = () => model.paraphrase(5);
`;

async function checkInstall(name, source) {
  const folder = at(name);
  mkdirSync(folder);
  at(`${name}/package.json`, '{ "type": "module" }');
  at(`${name}/use.ts`, typedProgram);
  await run(folder, 'npm', 'install', source);
  const printed = await run(folder, 'npx', 'otherwords', question);
  expect(new Set(printed.trim().split('\n')).size).toBe(5);
  await run(
    folder,
    resolve('node_modules/.bin/tsc'),
    'use.ts',
    '--strict',
    '--module',
    'nodenext',
    '--target',
    'es2022',
  );
  expect(await run(folder, process.execPath, 'use.js')).toBe(printed);
  // Newer npm skips unapproved install scripts, which would hide one that older npm runs and that fails offline.
  expect(JSON.parse(readFileSync(`${folder}/package-lock.json`, 'utf8')).packages).toSatisfy((packages) =>
    Object.entries(packages).every(
      ([path, { hasInstallScript }]) => !(path.includes('onnxruntime') && hasInstallScript),
    ),
  );
}

it('works in a fresh clone, and from its tarball', async () => {
  const clone = at('clone');
  await run('.', 'git', 'clone', '--quiet', '.', clone);
  await run(clone, 'npm', 'ci');
  expect((await run(clone, 'npx', 'otherwords', question)).trim().split('\n')).toHaveLength(5);
  const tarball = (await run(clone, 'npm', 'pack', '--silent')).trim().split('\n').at(-1);
  await checkInstall('from-tarball', `${clone}/${tarball}`);
});

it('works from a git URL', async () => {
  await checkInstall('from-git', `git+file://${resolve('.')}`);
});
