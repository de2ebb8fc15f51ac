// npm run experiment:ranking prints the sheet of Quora's sets. Given files of rankings, it records their tally.

import { existsSync } from 'node:fs';
import { Command } from 'commander';
import { writeResults } from '../../bench/results.ts';
import { readJson } from '../../src/files.ts';
import { recordPath } from '../runner.ts';
import type { RunRecord } from './one-run.ts';
import { type Ranking, sheetOf, tally } from './ranking.ts';
import { nameOf, tableMethods } from './settings.ts';

const command = new Command()
  .argument('[rankings...]', 'a JSON file from each ranker: a list of { meaning, diversity }')
  .option('--work <folder>', "the experiment's", 'runs/diversity/test')
  .option('--by <rankers>', 'who ranked them, for the record', 'a language model')
  .parse();
const { work, by } = command.opts();
const pathOf = (method: string): string => recordPath(nameOf('quora', method), work);
const methods = tableMethods.filter((method) => existsSync(pathOf(method)));

if (command.args.length === 0) {
  const records = methods.map(async (method) => [method, (await readJson(pathOf(method))) as RunRecord]);
  console.log(JSON.stringify(sheetOf(Object.fromEntries(await Promise.all(records))), null, 1));
} else {
  const rankers = (await Promise.all(command.args.map((file) => readJson(file)))) as Ranking[][];
  const rows = tally(methods, rankers).map((row) => ({ ...row, rankedBy: by }));
  console.log(rows);
  writeResults('diversity-ranking', 'npm run experiment:ranking -- RANKINGS', rows);
}
