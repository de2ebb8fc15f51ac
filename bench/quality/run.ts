// How many of five outputs are useful, for otherwords and its peers. It writes results/quality.json.

import { join } from 'node:path';
import { Command, Option } from 'commander';
import { wholeNumber } from '../../src/cli/options.ts';
import { evaluate } from '../../src/evaluation/index.ts';
import { mean } from '../../src/metrics/arithmetic.ts';
import { entailedBothWays } from '../entailment.ts';
import { rounded } from '../figures.ts';
import { readJsonLines } from '../json-lines.ts';
import { readResults, writeResults } from '../results.ts';
import { type Row, type System, systemsIn } from './systems.ts';
import { usefulCount } from './useful.ts';

interface Judged extends Row {
  outputs: { text: string; keepsMeaning: boolean }[];
}

async function judged(system: System, rows: readonly Row[]): Promise<Judged[]> {
  const answered = (await system(rows)).flatMap((texts, row) => (texts ? [{ ...rows[row], texts }] : []));
  const verdicts = entailedBothWays(
    answered.flatMap(({ source, texts }) => texts.map((text) => [source, text] as const)),
  );
  let next = 0;
  return answered.map(({ texts, ...row }) => ({
    ...row,
    outputs: texts.map((text) => ({ text, keepsMeaning: verdicts[next++] })),
  }));
}

async function figuresOf(rows: readonly Judged[]): Promise<object> {
  const outputs = rows.flatMap((row) => row.outputs);
  const answered = rows.filter((row) => row.outputs.length > 0);
  const { mBleu, selfBleu } = await evaluate(
    answered.map(({ source }) => ({ source, references: [source] })),
    answered.map((row) => row.outputs.map(({ text }) => text)),
    { protocol: 'park', metrics: ['bleu', 'diversity'] },
  );
  return {
    sources: rows.length,
    returned: rounded(outputs.length / rows.length, 3),
    usefulOfFive: rounded(mean(rows.map((row) => usefulCount(row.source, row.outputs))), 3),
    meaningKept: rounded(mean(outputs.map(({ keepsMeaning }) => Number(keepsMeaning))), 3),
    mBleu: mBleu && rounded(mBleu, 3),
    selfBleu: selfBleu && rounded(selfBleu, 3),
  };
}

const command = new Command('npm run bench:quality --')
  .argument('<data>', 'a folder that holds quality/ and peer-outputs/')
  .addOption(
    new Option('--split <name>', 'dev is for choosing, and is not saved').choices(['dev', 'test']).default('test'),
  )
  .option('--only <systems...>', 'measure these, and keep the rows of the others')
  .option('--every <count>', 'take one input in this many, and do not save', wholeNumber(1), 1)
  .option('--model <model>', 'in place of the embedded one; not saved')
  .parse();
const [{ split, only, every, model }, [data]] = [command.opts(), command.args];
const inputs = readJsonLines<Row>(join(data, 'quality', `${split}.jsonl.gz`)).filter((_, row) => row % every === 0);
const systems = systemsIn(data, model);

for (const system of (only ?? Object.keys(systems)) as string[]) {
  const all = await judged(systems[system], inputs);
  const groups = [...new Set(all.map(({ group }) => group))];
  const parts = groups.map((name) => ({ name, rows: all.filter(({ group }) => group === name) }));
  if (all.length === inputs.length || system === 'human') parts.unshift({ name: 'all', rows: all });
  const rows = await Promise.all(
    parts.map(async (part) => ({ system, inputs: part.name, ...(await figuresOf(part.rows)) })),
  );
  console.table(rows);
  const others = readResults<{ system: string }>('quality').filter((row) => row.system !== system);
  if (split === 'test' && every === 1 && !model)
    writeResults('quality', 'npm run bench:quality -- DATA', [...others, ...rows]);
}
