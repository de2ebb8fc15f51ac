// A side is a program that is run as `SIDE JOB.json`. For each of the job's settings in turn it loads the model, does
// the work and times it; then it prints the timings as one JSON array. job.py is this file for the Python sides.

import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import type { TokenPair } from '../../../src/methods/objective.ts';
import type { Precision } from '../../../src/networks/weights.ts';
import type { Settings } from '../../../src/training/settings.ts';

export interface Setting {
  precision: Precision | 'bf16';
  /** Sentences decoded together. */
  batchSize?: number;
  /** Batches decoded at once, which share out the threads. */
  workers?: number;
}

export interface Job {
  model: string;
  threads: number;
  settings: Setting[];
}

export interface Timing {
  /** For each request or training step. */
  seconds: number[];
}

export interface DecodingJob extends Job {
  beams: number;
  /** The longest output, for each length of source, in tokens. */
  limits: number[];
  warmUp: string[];
  requests: string[][];
}

export interface DecodingTiming extends Timing {
  outputs: string[];
}

export interface TrainingJob extends Job {
  options: Settings;
  steps: { batch: TokenPair[]; rate: number }[];
  valid: TokenPair[][];
  /** A safetensors file of the adapters' first values, under the peer's names. */
  adapterFile?: string;
}

export interface TrainingTiming extends Timing {
  /** On `valid`, before and after the steps. */
  losses: number[];
}

/** A module of the built package, which is what users run. */
export function built<Module>(path: string): Promise<Module> {
  return import(pathToFileURL(`dist/${path}`).href);
}

export async function secondsOf(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

export async function serve<J extends Job>(measure: (job: J, setting: Setting) => Promise<Timing>): Promise<void> {
  const job: J = JSON.parse(readFileSync(process.argv[2], 'utf8'));
  const timings: Timing[] = [];
  for (const setting of job.settings) timings.push(await measure(job, setting));
  console.log(JSON.stringify(timings));
}

export async function timeDecoding(
  { warmUp, requests }: DecodingJob,
  decode: (texts: string[]) => Promise<string[]>,
): Promise<DecodingTiming> {
  await decode(warmUp);
  const outputs: string[] = [];
  const seconds: number[] = [];
  for (const texts of requests) seconds.push(await secondsOf(async () => outputs.push(...(await decode(texts)))));
  return { seconds, outputs };
}
