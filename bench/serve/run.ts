// The server under load, beside the library, for results/serving.json. Run it from the repository's root, after a build.

import { Command } from 'commander';
import { wholeNumber } from '../../src/cli/options.ts';
import { readPairs } from '../../src/formats/pairs.ts';
import { load } from '../built.ts';
import { rounded } from '../figures.ts';
import { writeResults } from '../results.ts';
import { underLoad } from './load.ts';
import { withServer } from './start.ts';

interface Flags {
  seconds: number;
  clients: number;
  threads?: number;
  save: boolean;
}

const pairs = await readPairs('examples/bike-shop.csv');
const sentences = [...new Set(pairs.flatMap(({ source, target }) => [source, target]))];
let position = 0;
/** A stride that is prime to the count, so that any stretch is a fair sample of the file. */
const next = (): string => sentences[(7919 * position++) % sentences.length];

/** Sentences a second through `paraphraseMany`, in its full batches. */
async function librarySpeed({ seconds, threads }: Flags): Promise<number> {
  const model = await load({ threads });
  await model.paraphrase(next());
  const start = performance.now();
  let count = 0;
  while (performance.now() - start < 1000 * seconds)
    for await (const _ of model.paraphraseMany(Array.from({ length: 64 }, next))) count++;
  const speed = (1000 * count) / (performance.now() - start);
  await model.dispose();
  return speed;
}

async function run(flags: Flags): Promise<void> {
  const { seconds, clients, threads, save } = flags;
  const library = await librarySpeed(flags);
  const rows: object[] = [{ task: 'library', seconds, sentencesPerSecond: rounded(library, 3) }];
  const phases = [
    { task: 'steady', clients, seconds },
    { task: 'overload', clients: 10 * clients, seconds: seconds / 2 },
    { task: 'recovery', clients, seconds: seconds / 2 },
  ];
  await withServer(threads ? ['--threads', `${threads}`] : [], async (url) => {
    await underLoad(url, next, 1, 0.5);
    for (const phase of phases) {
      const figures = await underLoad(url, next, phase.clients, phase.seconds);
      rows.push({ ...phase, ...figures, shareOfLibrary: rounded(figures.sentencesPerSecond / library, 2) });
    }
  });
  for (const row of rows) console.log(JSON.stringify(row));
  if (save) writeResults('serving', ['npm run bench:serve --', ...process.argv.slice(2)].join(' '), rows);
}

await new Command('npm run bench:serve --')
  .option('--seconds <count>', 'of the library and of steady load; overload and recovery get half', wholeNumber(1), 60)
  .option('--clients <count>', 'under steady load; overload has ten times as many', wholeNumber(1), 32)
  .option('--threads <count>', 'for the library and the server alike', wholeNumber(1))
  .option('--no-save', 'print the rows, and leave results/serving.json alone')
  .action(run)
  .parseAsync();
