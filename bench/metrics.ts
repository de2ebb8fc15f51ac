// Usage: tsx bench/metrics.ts PAIRS.jsonl.gz
// Times BLEU-1 to 4, self-BLEU and ROUGE-1, 2 and L on the copy baseline, beside the Python packages.
// Each run is a fresh process. Both sides count CPU time, tokenising included, but not start-up or reading files.
import { execFileSync } from 'node:child_process';
import { loadavg } from 'node:os';
import { fileURLToPath } from 'node:url';
import { evaluator, readExamples } from '../src/evaluation/index.ts';
import { type ProtocolName, YU_TOKENIZER } from '../src/evaluation/names.ts';
import { modelFile } from '../src/model/hub.ts';
import { median, rounded } from './figures.ts';
import { writeResults } from './results.ts';

const RUNS = 3;
const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** Seconds for the pairs when cold, then when the compiler has warmed up, then for ten times as many. */
async function timeOurs(data: string, protocol: ProtocolName): Promise<number[]> {
  const once = await readExamples(data);
  const times: number[] = [];
  for (const copies of [1, 1, 10]) {
    const examples = Array.from({ length: copies }, () => once).flat();
    const evaluate = await evaluator(examples, { protocol, metrics: ['bleu', 'rouge'] });
    const start = process.cpuUsage();
    await evaluate(examples.map(({ source }) => source));
    const { user, system } = process.cpuUsage(start);
    times.push((user + system) / 1e6);
  }
  return times;
}

/** The median of each number that a program prints. */
function medians(program: string, args: string[]): number[] {
  const runs = Array.from({ length: RUNS }, () =>
    execFileSync(program, args, { encoding: 'utf8' }).split(' ').map(Number),
  );
  return runs[0].map((_, column) => median(runs.map((run) => run[column])));
}

async function compareWithPython(data: string): Promise<void> {
  const tokenizer = await modelFile(YU_TOKENIZER, 'tokenizer.json');
  const pairs = (await readExamples(data)).length;
  const rows = ['default', 'yu'].map((protocol) => {
    const loadAtStart = loadavg()[0];
    const [ours, warm, tenfold] = medians(process.execPath, [...process.execArgv, here('metrics.ts'), data, protocol]);
    const [python] = medians(here('../.peers/bin/python'), [here('metrics_peers.py'), data, protocol, tokenizer]);
    return {
      protocol,
      pairs,
      seconds: rounded(ours, 3),
      pythonSeconds: rounded(python, 3),
      shareOfPython: rounded(ours / python, 3),
      warmSeconds: rounded(warm, 3),
      tenfoldSeconds: rounded(tenfold, 3),
      tenfoldRatio: rounded(tenfold / warm, 3),
      loadAtStart,
    };
  });
  console.table(rows);
  writeResults('metrics-speed', `npx tsx bench/metrics.ts ${data}`, rows);
}

const [data, protocol] = process.argv.slice(2);
if (protocol === undefined) await compareWithPython(data);
else console.log((await timeOurs(data, protocol as ProtocolName)).join(' '));
