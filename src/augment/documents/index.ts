import { type Node, parseTree } from 'jsonc-parser';
import { InputError } from '../../errors.ts';
import { NAME_IT_JSON_LINES, parseJson } from '../../formats/json.ts';
import { GZIP_NAME, nameOf, readWhole, type Source } from '../../formats/lines.ts';
import { withTextRows } from '../../formats/text-rows.ts';
import type { AugmentOptions } from '../types.ts';
import { alexaIntents, alexaPieces } from './alexa.ts';
import { dialogflowPieces } from './dialogflow.ts';
import { jsonLinePieces } from './json-lines.ts';
import type { Piece } from './piece.ts';
import { rasaPieces } from './rasa.ts';
import { plainPieces } from './rows.ts';
import { tablePieces } from './table.ts';

/** Some hundreds of thousands of examples, which is far more than the platforms take. */
const MAX_DOCUMENT_MEGABYTES = 20;
const SPELLINGS: Record<string, string> = { yaml: 'yml', ndjson: 'jsonl', text: 'txt' };
export const FORMATS = ['csv', 'tsv', 'jsonl', 'txt', 'yml', 'json'];

/** The extension, in its usual spelling. */
export function formatOf(name: string): string | undefined {
  const extension = /\.([a-z]\w*)$/i.exec(name.replace(GZIP_NAME, ''))?.[1].toLowerCase();
  return extension && (SPELLINGS[extension] ?? extension);
}

function jsonPieces(name: string, text: string): Piece[] {
  parseJson(text, name, NAME_IT_JSON_LINES);
  const root = parseTree(text.replace(/^\ufeff/, ' ')) as Node;
  if (root.type === 'array') return dialogflowPieces(name, text, root.children ?? []);
  const intents = alexaIntents(root);
  if (intents) return alexaPieces(text, intents);
  throw new InputError(`${name} is neither an Alexa interaction model nor a Dialogflow *_usersays_*.json file.`);
}

export async function* piecesOf(source: Source, options: AugmentOptions): AsyncGenerator<Piece> {
  const name = nameOf(source);
  const format = formatOf(name) ?? 'txt';
  if (!FORMATS.includes(format))
    throw new InputError(
      `Cannot augment ${name}. Give a .${FORMATS.join(', .')} file or an unzipped Dialogflow agent.`,
    );
  if (format === 'yml' || format === 'json') {
    if ((options.column ?? options.intentColumn) !== undefined)
      throw new InputError(`${name} has no columns to choose from: only tables and JSON Lines do.`);
    const text = await readWhole(source, MAX_DOCUMENT_MEGABYTES, 'Split it.');
    return yield* (format === 'yml' ? rasaPieces : jsonPieces)(name, text);
  }
  yield* withTextRows(source, options, 'Name the text column with --column.', (file) => {
    if (file.kind === 'table') return tablePieces(file, options.n !== 0);
    return file.kind === 'objects' ? jsonLinePieces(name, file) : plainPieces(file.rows);
  });
}
