// What the papers' experiments share: their options, and a resumable queue of runs, each in a process of its own.

import { fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { hardware } from '../bench/results.ts';
import { wholeNumber } from '../src/cli/options.ts';
import { readJson, writeJson } from '../src/files.ts';
import { type TrainOptions, train, type Validation } from '../src/training/index.ts';
import { inDependencyOrder } from './queue.ts';

export interface Place extends Pick<TrainOptions, 'device' | 'threads'> {
  data: string;
  /** Holds the models and the records. */
  work: string;
  /** The GPU's name, for the record. */
  gpu?: string;
}

export interface Training {
  minutes: number;
  hardware: string;
  history: Validation[];
}

export const recordPath = (name: string, work: string): string => join(work, `${name}.json`);

export function experimentCommand(): Command {
  return new Command()
    .argument('<data>', 'a folder with one for each corpus, which holds its train, valid and test files')
    .option('--only <pattern>', 'train only the runs whose names match, and those that they start from', '')
    .option('--work <folder>', 'for the models and their outputs (default: under runs/)')
    .option('--jobs <count>', 'runs at a time', wholeNumber(1), 1)
    .option('--threads <count>', 'for each run', wholeNumber(1))
    .option('--device <name>')
    .option('--gpu <name>', "the GPU's name, for the record")
    .option('--no-table', 'train, but do not score')
    .addOption(new Option('--run <name>').hideHelp());
}

/** Starts this script again with `--run NAME` for each run that has no record, since training blocks its thread. */
export async function launchAll(
  names: readonly string[],
  needOf: (name: string) => string | undefined,
  { work, jobs }: { work: string; jobs: number },
): Promise<void> {
  mkdirSync(work, { recursive: true });
  const launch = async (name: string): Promise<void> => {
    if (existsSync(recordPath(name, work))) return;
    const [code] = await once(fork(process.argv[1], [...process.argv.slice(2), '--run', name]), 'exit');
    if (code !== 0) throw new Error(`${name} failed.`);
  };
  await inDependencyOrder(names, needOf, launch, jobs).catch(({ message }: Error) => {
    console.error(`${message} The table will leave out what did not finish.`);
    process.exitCode = 1;
  });
}

/** Trains into WORK/NAME. The time runs from the first step, and is kept in a file so that it spans interruptions. */
export async function timedTraining(
  name: string,
  options: Omit<TrainOptions, 'out'>,
  { work, gpu, device, threads }: Place,
): Promise<Training> {
  const [out, clock] = [join(work, name), join(work, `${name}.minutes`)];
  const earlier = existsSync(clock) ? Number(await readJson(clock)) : 0;
  let started: number | undefined;
  const lap = async (): Promise<number> => {
    const minutes = earlier + (Date.now() - (started ?? Date.now())) / 60_000;
    await writeJson(clock, minutes);
    return minutes;
  };
  let lastLap: Promise<unknown> = Promise.resolve();
  const { history } = await train({
    ...options,
    out,
    device,
    threads,
    onProgress({ stage, step, steps, loss }) {
      started ??= Date.now();
      if (step % 100 > 0) return;
      lastLap = lastLap.then(lap);
      console.error(`${name}: ${stage} step ${step} of ${steps}, loss ${loss.toFixed(3)}`);
    },
  });
  const minutes = await lastLap.then(lap);
  return { minutes, hardware: gpu ? `${gpu} by ${device}; ${hardware()}` : hardware(), history };
}
