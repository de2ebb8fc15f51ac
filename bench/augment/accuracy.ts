// Trains intent classifiers on five examples an intent, with and without additions.

import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { writeJsonLines } from '../../src/formats/write.ts';
import { augment } from '../built.ts';
import { readJsonLines } from '../json-lines.ts';
import type { Context } from './context.ts';

export const DATASETS = ['hwu64', 'banking77'];
const PEERS = ['back-translation', 'bart-bigram-ban', 'bart-diverse-beam'];
const ADDED = 5;

interface Example {
  text: string;
  intent: string;
}

/** Each system's training rows, but for ours. */
function controls(data: string, dataset: string, examples: Example[]): Record<string, Example[]> {
  const adding = (additions: (text: string) => string[]): Example[] =>
    examples.flatMap(({ text, intent }) => [text, ...additions(text)].map((text) => ({ text, intent })));
  const peers = (dataset === 'hwu64' ? PEERS : []).map((peer) => {
    const rows = readJsonLines<{ source: string; outputs: string[] }>(
      join(data, `peer-outputs/hwu64-${peer}.jsonl.gz`),
    );
    const outputs = new Map(rows.map(({ source, outputs }) => [source, outputs]));
    return [peer, adding((text) => outputs.get(text) ?? [])];
  });
  return {
    none: examples,
    repeat: adding((text) => Array(ADDED).fill(text)),
    ...Object.fromEntries(peers),
    'ten-real': readJsonLines<Example>(join(data, `intents/${dataset}/train-10.jsonl.gz`)),
  };
}

export async function accuracyRows(dataset: string, split: string, context: Context): Promise<object[]> {
  const { data, scratch, model, quick } = context;
  const training = join(data, `intents/${dataset}/train-5.jsonl.gz`);
  const pathOf = (system: string): string => join(scratch, `${dataset}-${system}.jsonl`);
  const examples = readJsonLines<Example>(training);
  const others = controls(data, dataset, examples);
  for (const [system, rows] of Object.entries(others)) await writeJsonLines(pathOf(system), rows);
  const summary = await augment(training, { out: pathOf('otherwords'), n: quick ? 0 : ADDED, model });
  console.error(dataset, JSON.stringify({ ...summary, shortfalls: undefined }));

  const systems = [...Object.keys(others), 'otherwords'];
  const files = [join(data, `intents/${dataset}/${split}.jsonl.gz`), ...systems.map(pathOf)];
  const scores: Record<string, number>[] = JSON.parse(
    execFileSync('.peers/bin/python', ['bench/augment/classify.py', ...files], { encoding: 'utf8' }),
  );
  return Object.keys(scores[0]).flatMap((classifier) =>
    systems.map((system, index) => ({
      dataset,
      classifier,
      system,
      accuracy: Number(scores[index][classifier].toFixed(2)),
      trainingRows: others[system]?.length ?? summary.examples + summary.added,
      split,
    })),
  );
}
