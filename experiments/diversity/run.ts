// Park et al.'s Table 1: npm run experiment:diversity -- DATA [options]. Run it again to resume.

import { existsSync } from 'node:fs';
import { Option } from 'commander';
import { entailed } from '../../bench/entailment.ts';
import { readResults, writeResults } from '../../bench/results.ts';
import { decimal, wholeNumber } from '../../src/cli/options.ts';
import { readJson } from '../../src/files.ts';
import { experimentCommand, launchAll, recordPath } from '../runner.ts';
import { carryOut, type Plan, type RunRecord } from './one-run.ts';
import { everyRun, methods, nameOf, usualRuns } from './settings.ts';
import { type Row, rowOf } from './table.ts';

const command = experimentCommand()
  .option('--minutes <count>', 'of training, for each run', decimal, 25)
  .option('--sources <count>', 'to test on', wholeNumber(5), 1000)
  .addOption(
    new Option('--part <name>', 'valid is for pilots, and is not saved').choices(['test', 'valid']).default('test'),
  )
  .parse();
const flags = command.opts();
const plan = { work: `runs/diversity/${flags.part}`, ...flags, data: command.args[0] } as Plan;

function needOf(name: string): string | undefined {
  const [corpus, methodName] = name.split('_');
  const method = methods[methodName];
  const needed = 'referenceFed' in method ? method.referenceFed : method.stepsOf;
  return needed && nameOf(corpus, needed);
}

if (flags.run) await carryOut(flags.run, plan);
else {
  const wanted = flags.only ? everyRun.filter((name) => new RegExp(flags.only).test(name)) : usualRuns;
  await launchAll(wanted, needOf, { ...plan, jobs: flags.jobs });
  // A run that has no record here keeps the row that was measured elsewhere.
  const earlier = plan.part === 'test' ? readResults<Row>('diversity') : [];
  const rows: Row[] = [];
  for (const name of flags.table ? everyRun : []) {
    const path = recordPath(name, plan.work);
    if (existsSync(path)) rows.push(await rowOf(name, (await readJson(path)) as RunRecord, entailed));
    else rows.push(...earlier.filter(({ corpus, method }) => nameOf(corpus, method) === name));
  }
  const lines = rows.flatMap(({ unranked, ...row }) => [
    row,
    ...(unranked ? [{ ...unranked, method: '(unranked)' }] : []),
  ]);
  console.table(lines, [
    'corpus',
    'method',
    'bleu4',
    'meteor',
    'mBleu',
    'entailed',
    'copies',
    'synObeyed',
    'lexObeyed',
  ]);
  if (flags.table && plan.part === 'test')
    writeResults('diversity', `npm run experiment:diversity -- DATA --minutes ${plan.minutes}`, rows);
}
