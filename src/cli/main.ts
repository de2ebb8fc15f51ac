#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { InputError, messageOf } from '../errors.ts';
import { augmentCommand } from './augment.ts';
import { evaluateCommand } from './evaluate.ts';
import { withRuntimeOptions } from './options.ts';
import { paraphraseCommand } from './paraphrase.ts';
import { quantiseCommand } from './quantise.ts';
import { scoreCommand } from './score.ts';
import { serveCommand } from './serve.ts';
import { splitCommand } from './split.ts';
import { trainCommand } from './train.ts';
import { workerCommand } from './worker.ts';

const { version, description } = createRequire(import.meta.url)('../../package.json');

const program = new Command('otherwords')
  .description(description)
  .version(version)
  .configureOutput({ outputError: (message, write) => write(`${message.trim().replaceAll('\n', ' ')}\n`) })
  .exitOverride();

const runningAModel = [
  paraphraseCommand(),
  scoreCommand(),
  augmentCommand(),
  workerCommand(),
  serveCommand(),
  trainCommand(),
  evaluateCommand(),
].map(withRuntimeOptions);
for (const command of [...runningAModel, splitCommand(), quantiseCommand()]) {
  program.addCommand(command.copyInheritedSettings(program), { isDefault: command.name() === 'paraphrase' });
}

// A reader such as `head` may leave early, which is no fault.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') console.error(`error: ${error.message}`);
  process.exit(error.code === 'EPIPE' ? 0 : 1);
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    console.error(`error: ${messageOf(error)}`);
    process.exitCode = error instanceof InputError ? 2 : 1;
  }
  // An open pipe would keep the process waiting for input that it will not read.
  process.stdin.destroy();
}
