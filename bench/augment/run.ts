// Measures augmentation, one part a run. Run it from the repository's root, after a build and scripts/setup-peers.sh.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { writeResults } from '../results.ts';
import { accuracyRows, DATASETS } from './accuracy.ts';
import type { Context } from './context.ts';
import { memoryRows } from './memory.ts';
import { speedRows } from './speed.ts';

interface Flags extends Pick<Context, 'model' | 'quick'> {
  part: 'accuracy' | 'speed' | 'memory';
  split: string;
  dataset?: string;
}

async function measure({ part, split, dataset }: Flags, context: Context): Promise<object[]> {
  if (part !== 'accuracy') return (part === 'speed' ? speedRows : memoryRows)(context);
  const rows = [];
  for (const name of dataset ? [dataset] : DATASETS) rows.push(...(await accuracyRows(name, split, context)));
  return rows;
}

async function run(data: string, flags: Flags): Promise<void> {
  const { part, split, dataset, model, quick } = flags;
  const scratch = mkdtempSync(join(tmpdir(), 'otherwords-'));
  const rows = await measure(flags, { data, scratch, model, quick }).finally(() =>
    rmSync(scratch, { recursive: true }),
  );
  console.table(rows);
  if (quick || model || dataset || split !== 'test') return;
  const name = part === 'accuracy' ? 'augmentation' : `augment-${part}`;
  writeResults(name, `npm run bench:augment -- ${data} --part ${part}`, rows);
}

await new Command('npm run bench:augment --')
  .argument('[data]', 'the folder that holds intents/ and peer-outputs/', '../shared/data')
  .addOption(
    new Option('--part <name>', 'what to measure').choices(['accuracy', 'speed', 'memory']).default('accuracy'),
  )
  .addOption(
    new Option('--split <name>', 'valid is for tuning, and is not saved').choices(['valid', 'test']).default('test'),
  )
  .addOption(new Option('--dataset <name>', 'only this one; not saved').choices(DATASETS))
  .option('--model <model>', 'instead of the embedded model; not saved')
  .option('--quick', 'check that everything runs, with next to no paraphrasing; not saved')
  .action(run)
  .parseAsync();
