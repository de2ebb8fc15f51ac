import { InputError, messageOf } from '../errors.ts';
import { readWhole } from './lines.ts';
import { type Fields, type Located, namedFields } from './rows.ts';

// Three times COCO's largest caption file, and within what one JavaScript string holds.
const MAX_DOCUMENT_MEGABYTES = 300;

function objectOf(value: unknown): Fields {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    throw new InputError('a row must be a JSON object.');
  }
  return value as Fields;
}

const fieldsOf = (value: unknown): Fields => namedFields(Object.entries(objectOf(value)));

export function parseJson(text: string, subject: string, advice: string): unknown {
  try {
    // Trimming takes a byte-order mark off too.
    return JSON.parse(text.trim());
  } catch (error) {
    throw new InputError(`${subject} is not valid JSON (${messageOf(error).replace(/\s+/g, ' ')}). ${advice}`);
  }
}

export const JSON_LINES_NAME = /\.(jsonl|ndjson)(\.gz)?$/i;
/** A text may begin with a placeholder such as {name}, but hardly with a quoted key. */
export const JSON_LINE_START = /^\s*\{\s*"[^"]*"\s*:/;
export const NAME_IT_JSON_LINES = 'If it holds one object a line, name it .jsonl.';

export function objectOnLine(line: string): Fields {
  return objectOf(parseJson(line, 'this', 'Each line must hold one whole object.'));
}

export async function* jsonLineRecords(lines: AsyncIterable<string> | string[]): AsyncGenerator<Located> {
  let number = 0;
  for await (const line of lines) {
    number++;
    if (line.trim() !== '') yield { place: `line ${number}`, fields: () => fieldsOf(objectOnLine(line)) };
  }
}

function cocoRecords(annotations: ({ image_id?: unknown; caption?: unknown } | null)[]): Located[] {
  return [...Map.groupBy(annotations, (annotation) => annotation?.image_id)].map(([image, own]) => ({
    place: `image ${image}`,
    fields: () => {
      if (image === undefined) throw new InputError('every annotation needs an "image_id" and a "caption".');
      return { sentences: own.map((annotation) => annotation?.caption) };
    },
  }));
}

async function readJsonDocument(path: string): Promise<unknown> {
  const text = await readWhole(path, MAX_DOCUMENT_MEGABYTES, 'Use JSON Lines.');
  return text.trim() === '' ? undefined : parseJson(text, path, NAME_IT_JSON_LINES);
}

/** The records of a JSON document: COCO's captions, grouped by image, or a list of rows. */
export async function* jsonDocumentRecords(path: string): AsyncGenerator<Located> {
  const document = (await readJsonDocument(path)) ?? [];
  const { annotations } = document as { annotations?: unknown };
  if (Array.isArray(annotations)) yield* cocoRecords(annotations);
  else if (!Array.isArray(document)) throw new InputError(`${path} is neither a list of rows nor COCO captions.`);
  else yield* document.map((row, index) => ({ place: `row ${index + 1}`, fields: () => fieldsOf(row) }));
}
