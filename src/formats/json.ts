import { InputError, messageOf } from '../errors.ts';
import { readText } from './lines.ts';
import { type Fields, type Located, namedFields } from './rows.ts';

// Three times COCO's largest caption file, and within what one JavaScript string holds.
const MAX_DOCUMENT_LENGTH = 300_000_000;

function fieldsOf(value: unknown): Fields {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    throw new InputError('a row must be a JSON object.');
  }
  return namedFields(Object.entries(value));
}

function parseJson(text: string, subject: string, advice: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`${subject} is not valid JSON (${messageOf(error).replace(/\s+/g, ' ')}). ${advice}`);
  }
}

export const JSON_LINES_NAME = /\.(jsonl|ndjson)(\.gz)?$/i;

export async function* jsonLineRecords(lines: AsyncIterable<string> | string[]): AsyncGenerator<Located> {
  const advice = 'Each line must hold one whole object.';
  let number = 0;
  for await (const line of lines) {
    number++;
    if (line.trim() !== '') yield { place: `line ${number}`, fields: () => fieldsOf(parseJson(line, 'this', advice)) };
  }
}

function cocoRecords(annotations: ({ image_id?: unknown; caption?: unknown } | null)[]): Located[] {
  const captions = new Map<unknown, unknown[]>();
  for (const annotation of annotations) {
    const group = captions.get(annotation?.image_id) ?? [];
    group.push(annotation?.caption);
    captions.set(annotation?.image_id, group);
  }
  return [...captions].map(([image, sentences]) => ({
    place: `image ${image}`,
    fields: () => {
      if (image === undefined) throw new InputError('every annotation needs an "image_id" and a "caption".');
      return { sentences };
    },
  }));
}

async function readJsonDocument(path: string): Promise<unknown> {
  let text = '';
  for await (const piece of readText(path)) {
    text += piece;
    if (text.length > MAX_DOCUMENT_LENGTH) {
      throw new InputError(`${path} is over the limit of 300 MB for one JSON document. Use JSON Lines.`);
    }
  }
  if (text.trim() === '') return undefined;
  return parseJson(text, path, 'If it holds one object a line, name it .jsonl.');
}

/** The records of a JSON document: COCO's captions, grouped by image, or a list of rows. */
export async function* jsonDocumentRecords(path: string): AsyncGenerator<Located> {
  const document = (await readJsonDocument(path)) ?? [];
  const { annotations } = document as { annotations?: unknown };
  if (Array.isArray(annotations)) yield* cocoRecords(annotations);
  else if (!Array.isArray(document)) throw new InputError(`${path} is neither a list of rows nor COCO captions.`);
  else yield* document.map((row, index) => ({ place: `row ${index + 1}`, fields: () => fieldsOf(row) }));
}
