// From the shell's command to its last output, with the files already in the system's cache.

import { median } from '../figures.ts';
import { otherwords, paraphraser, pythonSide, quantised } from './programs.ts';
import { type Figure, type Row, speedRow } from './rows.ts';
import { runProcess } from './runner.ts';
import { type Context, sentencesOf } from './task.ts';

export function timeStarts(command: readonly string[], texts: readonly string[]): Figure & { outputs: number } {
  const runs = texts.map((text) => runProcess([...command, text])).slice(1);
  return {
    value: 1000 * median(runs.map(({ seconds }) => seconds)),
    peakMb: median(runs.map(({ peakMb }) => peakMb)),
    outputs: median(runs.map(({ stdout }) => stdout.split('\n').filter(Boolean).length)),
  };
}

/** The first text only warms that cache. */
export function startRows({ pairs, sizes, cache }: Context): Row[] {
  const texts = sentencesOf(pairs, 1 + sizes.starts);
  const script = [...pythonSide('start_transformers'), paraphraser];
  const ours = timeStarts([...otherwords, 'paraphrase', '--model', quantised], texts);
  const theirs = cache.get([script, texts], () => timeStarts(script, texts));
  return [
    {
      ...speedRow('Start to first result, from the shell', 'a Python transformers script', 'ms', ours, theirs),
      quality: {
        check: 'the median run of each prints an output',
        passed: ours.outputs > 0 && theirs.outputs > 0,
        oursOutputs: ours.outputs,
        theirsOutputs: theirs.outputs,
      },
      note: 'Each is asked for five outputs of T5-small. Ours also draws spare ones, and checks and ranks them.',
    },
  ];
}
