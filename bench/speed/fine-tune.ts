// Makes the paraphraser that every side decodes with, as a transformers checkpoint: PAIRS OUT.
// Its outputs can be scored against people's paraphrases, which those of T5-small's own tasks cannot.

import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Arrays } from '../../src/engine/array.ts';
import { transpose } from '../../src/engine/layout.ts';
import { evaluate } from '../../src/engine/program.ts';
import { constant } from '../../src/engine/tensor.ts';
import { loadModel } from '../../src/model/folder.ts';
import { writeSafetensors } from '../../src/model/safetensors.ts';
import { transformersName } from '../../src/model/t5.ts';
import { weightSpecs } from '../../src/networks/weight-arrays.ts';
import { train } from '../../src/training/train.ts';
import { checkpoint, stored } from './programs.ts';
import { benchmarkPairs, fineTuningPairs } from './task.ts';

const [file, out] = process.argv.slice(2);
const run = stored('fine-tuning');

const pairs = (await benchmarkPairs(file)).slice(-fineTuningPairs);
// In fp32, so that the weights are not suited to our own rounding.
const settings = { method: 'supervised', adapters: 16, epochs: 1, dropout: 0, precision: 'fp32' } as const;
await train({ ...settings, pairs, from: checkpoint, out: run });

const { config, weights } = await loadModel(run);
const arrays: Arrays = {};
for (const { name, role } of weightSpecs(config.network)) {
  const { theirs } =
    role === 'matrix' ? await evaluate({ theirs: transpose(constant(weights[name])) }) : { theirs: weights[name] };
  arrays[transformersName(name, config.network)] = theirs;
}
cpSync(checkpoint, out, { recursive: true });
await writeSafetensors(join(out, 'model.safetensors'), { arrays, metadata: { format: 'pt' } });
rmSync(run, { recursive: true });
