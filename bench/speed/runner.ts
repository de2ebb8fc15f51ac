// Runs each measurement as a process of its own, one at a time.

import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { sum } from '../../src/metrics/arithmetic.ts';
import { stored } from './programs.ts';
import type { Job, Setting, Timing } from './sides/job.ts';

export const threads: number = availableParallelism();

const env = {
  ...process.env,
  ORT_DISABLE_TELEMETRY: '1',
  HF_HUB_OFFLINE: '1',
  HF_HUB_DISABLE_PROGRESS_BARS: '1',
  OMP_NUM_THREADS: String(threads),
};

export interface Process {
  stdout: string;
  seconds: number;
  peakMb: number;
}

export interface Side {
  name: string;
  command: string[];
  model: string;
  /** With several, a pilot chooses. */
  settings: Setting[];
}

export type Measured<T extends Timing> = T & { setting: Setting; peakMb: number };
export type Work<J extends Job> = Omit<J, keyof Job>;

/** GNU time takes the peak: on Linux, a process's own figure starts at the size of the parent that spawned it. */
export function runProcess(command: readonly string[]): Process {
  const peakFile = stored('peak.txt');
  const start = performance.now();
  const { stdout, stderr, status, error } = spawnSync('time', ['--format=%M', `--output=${peakFile}`, ...command], {
    env,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0) throw new Error(`${command.join(' ')} failed: ${error ?? stderr}`);
  return { stdout, seconds, peakMb: Math.round((Number(readFileSync(peakFile, 'utf8')) * 1024) / 1e6) };
}

/** Measures a side at each of its settings, all in one process. */
export function runSide<T extends Timing>({ name, command, model, settings }: Side, work: object): Measured<T>[] {
  const jobFile = stored('job.json');
  writeFileSync(jobFile, JSON.stringify({ ...work, model, threads, settings }));
  const { stdout, peakMb } = runProcess([...command, jobFile]);
  return (JSON.parse(stdout) as T[]).map((timing, index) => {
    console.error(`  ${name} ${JSON.stringify(settings[index])}: ${sum(timing.seconds).toFixed(2)} s in all`);
    return { ...timing, setting: settings[index], peakMb };
  });
}

/** The side with only the setting that did `pilot` soonest, not counting its first `untimed` pieces of work. */
export function atItsBest(side: Side, pilot: object, untimed = 0): Side {
  if (side.settings.length === 1) return side;
  const total = ({ seconds }: Timing): number => sum(seconds.slice(untimed));
  const [best] = runSide({ ...side, name: `pilot of ${side.name}` }, pilot).sort((a, b) => total(a) - total(b));
  return { ...side, settings: [best.setting] };
}
