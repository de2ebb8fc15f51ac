// Rebuilds the embedded model: npm run build && npx tsx experiments/default-model/train.ts DATA WORK [train options]
// DATA holds the corpora of docs/model-card.md. The model is left in WORK/int8. Run it again to resume.

import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { trainingMix } from './mix.ts';

const [data, work, ...extra] = process.argv.slice(2);
if (!work) throw new Error('Usage: train.ts DATA WORK [train options]');

function otherwords(...args: string[]): void {
  execFileSync(process.execPath, [fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url)), ...args], {
    stdio: 'inherit',
  });
}

mkdirSync(work, { recursive: true });
const [pairs, trained] = [join(work, 'mix.jsonl'), join(work, 'fp32')];
writeFileSync(pairs, (await trainingMix(data)).map((pair) => `${JSON.stringify(pair)}\n`).join(''));

// One pass cannot overfit, so dropout would only cost time.
const recipe =
  '--from google/flan-t5-small --trim --method dual --adapters 16 --epochs 1 --learning-rate 0.002 --dropout 0';
otherwords('train', '--pairs', pairs, '--out', trained, ...recipe.split(' '), ...extra);
otherwords('quantise', trained, '--out', join(work, 'int8'));
