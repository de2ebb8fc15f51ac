import { InputError } from '../errors.ts';
import { readParaphrases } from '../formats/corpus.ts';
import { checkRowCount } from '../formats/outputs.ts';
import { sentencesOf } from '../formats/rows.ts';

export interface Example {
  source: string;
  references: readonly string[];
}

/** What a system wrote: for each example in turn, one text or several. */
export type Outputs = readonly (string | readonly string[])[];

export interface Segment extends Example {
  outputs: readonly string[];
}

// ROUGE-L, METEOR and Greedy take time in the square of a text's length, and mBLEU in the square of the outputs.
const MAX_TEXT_LENGTH = 10_000;
const MAX_OUTPUTS_PER_SOURCE = 100;
// Pooled Dist-n holds every n-gram in memory.
const MAX_OUTPUTS = 1_000_000;

/** The paraphrase rows of a corpus. Of a group, the first sentence is the source and the others are references. */
export async function readExamples(path: string): Promise<Example[]> {
  return (await readParaphrases(path)).map(sentencesOf).map(([source, ...references]) => ({ source, references }));
}

export function checkOutputCount(perSource: number, total: number): void {
  if (perSource > MAX_OUTPUTS_PER_SOURCE) {
    throw new InputError(`${perSource} outputs for one source is over the limit of ${MAX_OUTPUTS_PER_SOURCE}.`);
  }
  if (total > MAX_OUTPUTS) throw new InputError(`There are more outputs than the limit of ${MAX_OUTPUTS}.`);
}

function checkLengths(texts: readonly string[], row: number): void {
  if (texts.every((text) => text.length <= MAX_TEXT_LENGTH)) return;
  throw new InputError(`Row ${row + 1} has a text longer than the limit of ${MAX_TEXT_LENGTH} characters.`);
}

export function checkExamples(examples: readonly Example[]): void {
  if (examples.length === 0) throw new InputError('There is nothing to evaluate.');
  examples.forEach(({ source, references }, row) => {
    if (!Array.isArray(references) || references.length === 0)
      throw new InputError(`Row ${row + 1} needs a list of references.`);
    checkLengths([source, ...references], row);
  });
}

/** Lines up outputs with examples. A source with no output is scored as if it had an empty one. */
export function segmentsOf(examples: readonly Example[], system: Outputs, maxReferences?: number): Segment[] {
  checkRowCount('The system', system.length, examples.length);
  let total = 0;
  return examples.map(({ source, references }, row) => {
    const given = typeof system[row] === 'string' ? [system[row]] : system[row];
    const outputs = given.length > 0 ? given : [''];
    total += outputs.length;
    checkOutputCount(outputs.length, total);
    checkLengths(outputs, row);
    return { source, references: references.slice(0, maxReferences), outputs };
  });
}
