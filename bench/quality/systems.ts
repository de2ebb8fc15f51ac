// Each system gives up to five outputs for a source, or undefined for one that it has no answer on record for.

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../src/errors.ts';
import { loadParaphraser } from '../../src/paraphrase/load.ts';
import { readJsonLines } from '../json-lines.ts';

export interface Row {
  source: string;
  group: string;
  references?: string[];
}

export type System = (rows: readonly Row[]) => Promise<(string[] | undefined)[]>;

const n = 5;

function ours(model: string | undefined): System {
  return async (rows) => {
    const paraphraser = await loadParaphraser({ model });
    const results = await paraphraser.paraphrase(
      rows.map(({ source }) => source),
      { n },
    );
    await paraphraser.dispose();
    return results.map(({ paraphrases }) => paraphrases.map(({ text }) => text));
  };
}

/** Beam search in fp32, where our decoder's outputs are those of `transformers`. */
function prompted(model: string, prompt: string): System {
  return async (rows) => {
    const paraphraser = await loadParaphraser({ model, precision: 'fp32' }).catch((error: Error) => {
      if (!(error instanceof InputError)) throw error;
      console.error(`${error.message} It is left out.`);
    });
    const prompts = rows.map(({ source }) => prompt + source);
    const outputs = await paraphraser?.generate(prompts, { strategy: 'beam', n, beams: n });
    await paraphraser?.dispose();
    return outputs ?? [];
  };
}

function recorded(file: string): System {
  return async (rows) => {
    const records = readJsonLines<{ source: string; outputs: string[] }>(file);
    const outputsOf = new Map(records.map(({ source, outputs }) => [source, outputs.slice(0, n)]));
    return rows.map(({ source }) => outputsOf.get(source));
  };
}

export function systemsIn(data: string, model?: string): Record<string, System> {
  const folder = join(data, 'peer-outputs');
  const files = readdirSync(folder).filter((file) => file.endsWith('.jsonl.gz'));
  return {
    otherwords: ours(model),
    // The judge's ceiling: one paraphrase by a person, where there is one.
    human: async (rows) => rows.map(({ references }) => references?.slice(0, 1)),
    ...Object.fromEntries(
      files.map((file) => [file.replace(/^hwu64-|\.jsonl\.gz$/g, ''), recorded(join(folder, file))]),
    ),
    'flan-t5-base': prompted('google/flan-t5-base', 'Paraphrase this sentence: '),
    'chatgpt-paraphraser': prompted('humarin/chatgpt_paraphraser_on_T5_base', 'paraphrase: '),
  };
}
