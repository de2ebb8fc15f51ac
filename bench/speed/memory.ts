// The command's memory must not grow with its input.

import { writeFileSync } from 'node:fs';
import { otherwords, stored } from './programs.ts';
import { type Row, rowOf } from './rows.ts';
import { runProcess } from './runner.ts';
import { type Context, sentencesOf } from './task.ts';

const limitMb = 500;

export function memoryRows({ pairs, sizes, model }: Context): Row[] {
  const file = stored('input.txt');
  const command = [...otherwords, 'paraphrase', '--json', '--input', file, ...(model ? ['--model', model] : [])];
  return [sizes.fileLines, 10 * sizes.fileLines].map((lines) => {
    writeFileSync(file, `${sentencesOf(pairs, lines).join('\n')}\n`);
    const { stdout, peakMb, seconds } = runProcess(command);
    const results = stdout.trimEnd().split('\n').length;
    return {
      ...rowOf(`Peak memory of paraphrase, ${lines} lines`, 'the limit', 'MB', peakMb, limitMb),
      quality: { check: 'every line gets a result', passed: results === lines, results },
      note: `With ${model ?? 'the embedded model'}, in ${seconds.toFixed(1)} s.`,
    };
  });
}
