// Rebuilds the embedded critic.

import { Command } from 'commander';
import { wholeNumber } from '../../src/cli/options.ts';
import { saveModel } from '../../src/model/folder.ts';
import { Critic } from '../../src/paraphrase/critic.ts';
import { writtenSets } from '../default-model/written.ts';
import { importBase, trimmed } from './base.ts';
import { fitCalibration } from './calibrate.ts';
import { criticMix } from './mix.ts';
import { replaceableStems } from './replaceable.ts';
import { tuned } from './tune.ts';

const command = new Command('npx tsx experiments/critic/train.ts')
  .argument('<data>', 'holds the corpora of docs/model-card.md')
  .argument('<out>', 'the folder to write')
  .option('--no-quora', 'leave out the one corpus that forbids commercial use')
  .option('--threads <count>', 'to train on', wholeNumber(1))
  .parse();
const [{ quora, threads }, [data, out]] = [command.opts(), command.args];
const runtime = { threads };
const pieces = 22_000;

const { first, second, held } = await criticMix(data, quora);
const texts = first.flatMap(({ source, target }) => [source, target]);
const base = await trimmed(await importBase(), texts, pieces);

// A loose label alone would teach the critic to overlook a dropped detail, so the base has half the say.
const loose = first.filter(({ isLoose }) => isLoose);
const untrained = await Critic.create(base, runtime);
for (const [row, { meaning }] of (await untrained.assess(loose)).entries()) loose[row].label = (1 + meaning) / 2;

const trained = await tuned(await tuned(base, first, 1e-3, runtime), second, 6e-4, runtime);
const assessments = await (await Critic.create(trained, runtime)).assess(held);
trained.config.calibration = fitCalibration(
  assessments.map(({ meaning }) => meaning),
  held.map(({ label }) => label as number),
);
trained.config.replaceable = replaceableStems(await writtenSets()).join(' ');
await saveModel(out, trained);
