// Finds the text and the intent among a table's columns or a JSON row's keys.

import { InputError } from '../errors.ts';
import { headingKey } from './rows.ts';

const TEXT_NAME =
  /^(?:user|customer|training|sample)?(?:text|utterance|utt|question|query|queries|sentence|example|phrase|message|prompt)s?$/;
// The first that a file has is taken.
const INTENT_NAMES = ['intent', 'intents', 'intentname', 'label', 'labels', 'class', 'category', 'tag'];
const TWO_WORDS = /\p{L}\S*\s+\S*\p{L}/u;

export interface ColumnOptions {
  /** The column or key that holds the text. Default: found by its name or its content. */
  column?: string;
  /** The column or key that holds the intent. Default: one named intent, label, class, category or tag. */
  intentColumn?: string;
}

/** Each column's heading, and its cells in the first rows. */
export type Sample = { heading: string; cells: unknown[] }[];

export function isTextHeading(heading: string, column?: string): boolean {
  return column === undefined ? TEXT_NAME.test(headingKey(heading)) : headingKey(heading) === headingKey(column);
}

export const isIntentHeading = (heading: string): boolean => INTENT_NAMES.includes(headingKey(heading));

function listed(sample: Sample): string {
  return sample.flatMap(({ heading }) => (heading ? [JSON.stringify(heading.slice(0, 40))] : [])).join(', ');
}

function namedColumn(file: string, sample: Sample, name: string): number {
  const exact = sample.filter(({ heading }) => heading === name);
  const found = exact.length > 0 ? exact : sample.filter(({ heading }) => isTextHeading(heading, name));
  if (found.length === 1) return sample.indexOf(found[0]);
  const problem = `${found.length === 0 ? 'no' : 'more than one'} column named ${JSON.stringify(name)}`;
  throw new InputError(`${file} has ${problem}. Its columns are ${listed(sample)}.`);
}

function isProse({ cells }: Sample[number]): boolean {
  const filled = cells.filter((cell) => typeof cell === 'string' && cell.trim() !== '') as string[];
  return filled.filter((cell) => TWO_WORDS.test(cell.slice(0, 200))).length > filled.length / 2;
}

function textColumn(file: string, sample: Sample, advice: string): number {
  const named = sample.filter(({ heading }) => isTextHeading(heading));
  const likely = named.length > 0 ? named : sample.filter(({ heading }) => !isIntentHeading(heading));
  const found = named.length === 1 ? named : likely.filter(isProse);
  if (found.length === 1) return sample.indexOf(found[0]);
  throw new InputError(`Cannot tell which column of ${file} holds the text: ${listed(sample)}. ${advice}`);
}

/** The columns' positions. `advice` says how the user can settle a doubt. */
export function findColumns(
  file: string,
  sample: Sample,
  { column, intentColumn }: ColumnOptions,
  advice: string,
): { text: number; intent?: number } {
  const text = column === undefined ? textColumn(file, sample, advice) : namedColumn(file, sample, column);
  if (intentColumn !== undefined) return { text, intent: namedColumn(file, sample, intentColumn) };
  const keys = sample.map(({ heading }) => headingKey(heading));
  return { text, intent: INTENT_NAMES.map((name) => keys.indexOf(name)).find((at) => at >= 0 && at !== text) };
}
