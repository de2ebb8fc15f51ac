// Where setup.sh puts things, from the repository's root.

import { readFileSync } from 'node:fs';
import type { Setting } from './sides/job.ts';

export const stored = (name: string): string => `.peers/speed/${name}`;

export const checkpoint: string = stored('t5-small');
/** T5-small fine-tuned to paraphrase, as a transformers checkpoint and as our own int8 folder. */
export const paraphraser: string = stored('t5-paraphraser');
export const quantised: string = stored('t5-otherwords');

export const otherwords: string[] = [process.execPath, 'dist/cli/main.js'];
export const pythonSide = (name: string): string[] => ['.peers/bin/python', `bench/speed/sides/${name}.py`];
/** Compiled, so that no TypeScript loader is in the measured process. */
export const nodeSide = (name: string): string[] => [process.execPath, stored(`build/bench/speed/sides/${name}.js`)];

/** A CPU without bf16 emulates it, so slowly that a pilot would outlast the benchmark. */
export const pytorchSettings: Setting[] = readFileSync('/proc/cpuinfo', 'utf8').includes('bf16')
  ? [{ precision: 'bf16' }, { precision: 'fp32' }]
  : [{ precision: 'fp32' }];
