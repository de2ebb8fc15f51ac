import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { evaluate } from '../../src/evaluation/index.ts';

export const fixture = (name) => fileURLToPath(new URL(name, import.meta.url));

/** Sentences of our own with the Python packages' values, as test/system/metrics_reference.py prints them. */
export const table = JSON.parse(readFileSync(fixture('table.json'), 'utf8'));

/** Checks every score that the Python packages gave for a corpus, to within 0.0005 of a point. */
export async function expectAgreement({ name, rows, expected }, { tokenizer, vectors }) {
  const outputs = rows.map((row) => row.outputs);
  const optionsFor = {
    default: { vectors, metrics: ['bleu', 'rouge', 'meteor', 'embedding'] },
    yu: { tokenizer, metrics: ['bleu', 'rouge'] },
    park: { metrics: ['bleu', 'rouge', 'diversity'] },
  };
  for (const [protocol, scores] of Object.entries(expected)) {
    const ours = await evaluate(rows, outputs, { protocol, ...optionsFor[protocol] });
    for (const [metric, score] of Object.entries(scores)) {
      expect.soft(ours[metric], `${name}: ${protocol} ${metric}`).toBeCloseTo(score, 3);
    }
  }
}
