import { InputError } from '../errors.ts';

export interface Pair {
  source: string;
  target: string;
}

/** A row of a corpus: a pair (label 0 says that it is no paraphrase), mutual paraphrases, or a source with several. */
export type Row = (Pair & { label?: 0 | 1 }) | { sentences: string[] } | { source: string; references: string[] };

/** The named values of one JSON object or table row, before they are checked. */
export type Fields = Record<string, unknown>;

/** A record whose faults are raised when its fields are asked for, and the words that tell a person where it is. */
export interface Located {
  place: string;
  fields: () => Fields;
}

/** Puts the place in front of any complaint that `read` makes about the input. */
export function at<T>(place: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${place}: ${error.message}`) : error;
  }
}

// Ours first, then those of Quora, SNLI and MSRP, as `fieldName` spells them.
const ALIASES = {
  source: ['source', 'question1', 'sentence1', '1string'],
  target: ['target', 'question2', 'sentence2', '2string', 'paraphrase'],
  label: ['label', 'isduplicate', 'isparaphrase', 'goldlabel', 'quality'],
  sentences: ['sentences'],
  references: ['references'],
  outputs: ['outputs', 'paraphrases'],
};
const FIELD_NAMES = new Map(
  Object.entries(ALIASES).flatMap(([name, aliases]) => aliases.map((alias) => [alias, name])),
);

/** A heading without its case, spacing and punctuation. */
export const headingKey = (heading: string): string => heading.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** A text as it was meant, without what typing and pasting leave behind. */
export const tidy = (text: string): string => text.trim().replaceAll('\u00a0', ' ');

/** Our name for a column or key, whatever its case, spacing and punctuation; undefined if we do not use it. */
export function fieldName(heading: string): string | undefined {
  return FIELD_NAMES.get(heading) ?? FIELD_NAMES.get(headingKey(heading));
}

/** Keeps the values that we use, under our names. */
export function namedFields(entries: Iterable<[string, unknown]>): Fields {
  const fields: Fields = {};
  for (const [heading, value] of entries) {
    const name = fieldName(heading);
    if (name === undefined) continue;
    if (name in fields) throw new InputError(`more than one field gives the ${name}. Rename or remove "${heading}".`);
    fields[name] = value;
  }
  return fields;
}

function textOf(value: unknown, name: string): string {
  if (value === undefined || value === null) throw new InputError(`the ${name} is missing.`);
  if (typeof value !== 'string') throw new InputError(`the ${name} must be text.`);
  if (value.trim() === '') throw new InputError(`the ${name} is empty.`);
  return tidy(value);
}

function textsOf(value: unknown, name: string): string[] {
  if (!Array.isArray(value) || value.length === 0) throw new InputError(`"${name}s" must be a list of texts.`);
  return value.map((text) => textOf(text, name));
}

function labelOf(value: unknown): 0 | 1 | 'undecided' {
  const label = String(value).trim().toLowerCase();
  if (/^(1([.,]0+)?(e\+0+)?|true|yes|entailment)$/.test(label)) return 1;
  if (/^(0([.,]0+)?(e\+0+)?|false|no|neutral|contradiction)$/.test(label)) return 0;
  if (label === '-') return 'undecided';
  throw new InputError(`the label is ${JSON.stringify(value ?? '')}, but must be 1 (a paraphrase) or 0.`);
}

/** Checks one record. Gives nothing for those that the publishers' files hold but that are of no use. */
export function rowOf(fields: Fields): Row | undefined {
  const label = 'label' in fields ? labelOf(fields.label) : undefined;
  if (label !== undefined && label !== 1 && ('sentences' in fields || 'references' in fields)) {
    throw new InputError('only a source and a target can be labelled as no paraphrase.');
  }
  if ('sentences' in fields) {
    const sentences = textsOf(fields.sentences, 'sentence');
    return sentences.length > 1 ? { sentences } : undefined;
  }
  if ('references' in fields) {
    return { source: textOf(fields.source, 'source'), references: textsOf(fields.references, 'reference') };
  }
  // SNLI has pairs that its annotators disagreed on, and Quora has non-duplicates with an empty question.
  if (label === 'undecided' || (label === 0 && (fields.source === '' || fields.target === ''))) return undefined;
  const pair = { source: textOf(fields.source, 'source'), target: textOf(fields.target, 'target') };
  return label === undefined ? pair : { ...pair, label };
}

export function isParaphrase(row: Row): boolean {
  return !('label' in row) || row.label !== 0;
}

/** All the texts of a row, with the source first. */
export function sentencesOf(row: Row): string[] {
  if ('sentences' in row) return row.sentences;
  return 'references' in row ? [row.source, ...row.references] : [row.source, row.target];
}

/** A row as pairs. In a group each sentence leads to the next, round a ring, so n sentences give n pairs, not n². */
export function pairsOf(row: Row): Pair[] {
  const [source, ...others] = sentencesOf(row);
  if (!('sentences' in row)) return others.map((target) => ({ source, target }));
  return row.sentences.map((sentence, index) => ({ source: sentence, target: others[index] ?? source }));
}
