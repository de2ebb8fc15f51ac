// Times otherwords beside its peers, and writes to results/. Run it from the repository's root, after a build.

import { execFileSync } from 'node:child_process';
import { Command, Option } from 'commander';
import { decimal } from '../../src/cli/options.ts';
import { productsSaturate } from '../../src/engine/saturation.ts';
import { readResults, writeResults } from '../results.ts';
import { Cache } from './cache.ts';
import { decodingRows } from './decoding.ts';
import { memoryRows } from './memory.ts';
import { pipelineRows } from './pipeline.ts';
import type { Row } from './rows.ts';
import { startRows } from './start.ts';
import { benchmarkPairs, type Context, fullSizes, quickSizes } from './task.ts';
import { trainingRows } from './training.ts';

const tasks: Record<string, (context: Context) => Row[] | Promise<Row[]>> = {
  adapters: (context) => trainingRows('Fine-tune T5-small adapters', { adapters: 16 }, context),
  'all-weights': (context) => trainingRows('Train all weights, T5-small', {}, context),
  scratch: (context) =>
    trainingRows('Train all weights, width 256', { from: 'scratch', width: 256, plain: true }, context),
  greedy: (context) => decodingRows('greedy', context),
  beam: (context) => decodingRows('beam 8', context),
  start: startRows,
  pipeline: pipelineRows,
  memory: memoryRows,
};
const names = Object.keys(tasks);
/** The two kinds of x86 differ too much in 8-bit products to share a table. */
const results = (await productsSaturate()) ? 'speed-without-vnni' : 'speed';

interface Flags extends Pick<Context, 'dropout' | 'model'> {
  only?: string[];
  quick?: boolean;
  reusePeers?: boolean;
}

/** `name` is the task's, for `--only`. */
type SavedRow = Row & { name: string; reusePeers?: boolean };

function print(rows: readonly Row[]): void {
  console.table(
    rows.map(({ task, peer, ours, theirs, unit, ratio, oursPeakMb, theirsPeakMb, quality }) => {
      const peakMb = oursPeakMb ? `${oursPeakMb} / ${theirsPeakMb}` : '';
      return { task, peer, ours, theirs, unit, ratio, peakMb, quality: quality?.passed };
    }),
  );
}

async function run(file: string, { only, quick, reusePeers, ...rest }: Flags): Promise<void> {
  const pairs = await benchmarkPairs(file);
  execFileSync('bench/speed/setup.sh', [file, ...(only ?? names)], { stdio: 'inherit' });
  const context = { ...rest, pairs, sizes: quick ? quickSizes : fullSizes, cache: new Cache(reusePeers ?? false) };
  let rows = only ? readResults<SavedRow>(results) : [];
  for (const name of only ?? names) {
    console.error(name);
    const measured = (await tasks[name](context)).map((row) => ({ ...row, name, reusePeers }));
    rows = [...rows.filter((row) => row.name !== name), ...measured];
    rows.sort((a, b) => names.indexOf(a.name) - names.indexOf(b.name));
    if (quick) for (const row of measured) console.log(JSON.stringify(row));
    else writeResults(results, `npm run bench -- ${file}`, rows);
    print(measured);
  }
}

await new Command('npm run bench --')
  .argument('<pairs>', 'a corpus of English paraphrase pairs')
  .addOption(new Option('--only <names...>', 'run these tasks, and keep the rows of the others').choices(names))
  .option('--quick', 'check that everything runs, on too little work to time; prints the rows and saves none')
  .option('--reuse-peers', "take the peers' figures and our fp32 outputs from an earlier run of the same work")
  .option('--dropout <rate>', 'for training on both sides; 0 takes the noise out of the loss check', decimal)
  .option('--model <model>', 'for the memory task (default: the embedded model)')
  .action(run)
  .parseAsync();
