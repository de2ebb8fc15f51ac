// Yu et al.'s tables: npm run experiment:semi -- DATA [options]. Run it again to resume.

import { writeFileSync } from 'node:fs';
import { Option } from 'commander';
import { readResults, writeResults } from '../../bench/results.ts';
import { experimentCommand, launchAll, type Place } from '../runner.ts';
import { carryOut, dualOf, nameOf, preparePretrained, type Run } from './one-run.ts';
import { plotOf } from './plot.ts';
import { continuesDual, sizes } from './settings.ts';
import { tableOf } from './table.ts';

const command = experimentCommand()
  .addOption(new Option('--size <name>').choices(Object.keys(sizes)).default('small'))
  .parse();
const flags = command.opts();
const size = sizes[flags.size];
const place: Place = { work: `runs/semi-supervised/${flags.size}`, ...flags, data: command.args[0] };
const runs = size.seeds.flatMap((seed) => size.settings.map((setting): Run => ({ ...setting, seed })));
const runNamed = (name: string): Run => runs.find((run) => nameOf(run) === name) as Run;

if (flags.run) await carryOut(runNamed(flags.run), size, place);
else {
  const wanted = runs.filter((run) => new RegExp(flags.only).test(nameOf(run)));
  const pretrained = wanted.find(({ start }) => start === 'pretrained');
  if (pretrained) await preparePretrained(pretrained.corpus, place);
  const startOf = (name: string): string | undefined =>
    continuesDual(runNamed(name)) ? nameOf(dualOf(runNamed(name))) : undefined;
  await launchAll(wanted.map(nameOf), startOf, { ...place, jobs: flags.jobs });
  if (flags.table) {
    const name = flags.size === 'small' ? 'semi-supervised' : `semi-supervised-${flags.size}`;
    const rows = await tableOf(size, place, readResults(name));
    writeResults(name, `npm run experiment:semi -- DATA --size ${flags.size}`, rows);
    writeFileSync(new URL(`../../docs/${name}.svg`, import.meta.url), plotOf(rows));
  }
}
