// Yu et al.'s tables: npm run experiment:semi -- DATA [options]. Run it again to resume.

import { fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Command, Option } from 'commander';
import { readResults, writeResults } from '../../bench/results.ts';
import { wholeNumber } from '../../src/cli/options.ts';
import { inDependencyOrder } from '../queue.ts';
import { carryOut, dualOf, nameOf, type Place, preparePretrained, type Run, recordPath } from './one-run.ts';
import { plotOf } from './plot.ts';
import { continuesDual, sizes } from './settings.ts';
import { tableOf } from './table.ts';

const command = new Command()
  .argument('<data>', 'a folder with one for each corpus, which holds its train, valid and test files')
  .addOption(new Option('--size <name>').choices(Object.keys(sizes)).default('small'))
  .option('--only <pattern>', 'train only the runs whose names match, and those that they start from', '')
  .option('--work <folder>', 'for the models and their outputs (default: runs/semi-supervised/SIZE)')
  .option('--jobs <count>', 'runs at a time', wholeNumber(1), 1)
  .option('--threads <count>', 'for each run', wholeNumber(1))
  .option('--device <name>')
  .option('--gpu <name>', "the GPU's name, for the record")
  .option('--no-table', 'train, but do not score')
  .addOption(new Option('--run <name>').hideHelp())
  .parse();
const flags = command.opts();
const size = sizes[flags.size];
const place: Place = { work: `runs/semi-supervised/${flags.size}`, ...flags, data: command.args[0] };
const runs = size.seeds.flatMap((seed) => size.settings.map((setting): Run => ({ ...setting, seed })));
const runNamed = (name: string): Run => runs.find((run) => nameOf(run) === name) as Run;

/** In a process of its own, since training blocks its thread. */
async function launch(run: Run): Promise<void> {
  if (existsSync(recordPath(run, place.work))) return;
  const child = fork(fileURLToPath(import.meta.url), [...process.argv.slice(2), '--run', nameOf(run)]);
  const [code] = await once(child, 'exit');
  if (code !== 0) throw new Error(`${nameOf(run)} failed.`);
}

if (flags.run) await carryOut(runNamed(flags.run), size, place);
else {
  const wanted = runs.filter((run) => new RegExp(flags.only).test(nameOf(run)));
  mkdirSync(place.work, { recursive: true });
  const pretrained = wanted.find(({ start }) => start === 'pretrained');
  if (pretrained) await preparePretrained(pretrained.corpus, place);
  const startOf = (run: Run): Run | undefined => (continuesDual(run) ? runNamed(nameOf(dualOf(run))) : undefined);
  await inDependencyOrder(wanted, startOf, launch, flags.jobs).catch(({ message }: Error) => {
    console.error(`${message} The table will leave out what did not finish.`);
    process.exitCode = 1;
  });
  if (flags.table) {
    const name = flags.size === 'small' ? 'semi-supervised' : `semi-supervised-${flags.size}`;
    const rows = await tableOf(size, place, readResults(name));
    writeResults(name, `npm run experiment:semi -- DATA --size ${flags.size}`, rows);
    writeFileSync(new URL(`../../docs/${name}.svg`, import.meta.url), plotOf(rows));
  }
}
