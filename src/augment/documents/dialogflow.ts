import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { getNodeValue, type Node } from 'jsonc-parser';
import * as z from 'zod/mini';
import { InputError } from '../../errors.ts';
import { joinParts, partsOf } from '../spans.ts';
import { afterItem } from './json-lists.ts';
import { cut, type Example, type Piece } from './piece.ts';

export const PHRASES_NAME = /_usersays_([\w-]+)\.json$/i;
// Dialogflow ES's own limits.
const MAX_PHRASE_LENGTH = 768;
const MAX_PHRASES = 2000;

const phraseSchema = z.looseObject({ data: z.array(z.looseObject({ text: z.string() })) });
type Phrase = z.infer<typeof phraseSchema>;

/** In the form of a random UUID, but the same on every run. */
function idFor(intent: string, text: string): string {
  const hex = createHash('sha256').update(`${intent}\n${text}`).digest('hex');
  return hex.replace(/(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
}

/** One intent's training phrases. */
export function dialogflowPieces(name: string, text: string, phrases: Node[]): Piece[] {
  const intent = basename(name).replace(PHRASES_NAME, '');
  const region = PHRASES_NAME.exec(name)?.[1].match(/.+-.+/)?.[0];
  const places = phrases.map((node, index) => {
    const phrase: Phrase = getNodeValue(node);
    if (!phraseSchema.safeParse(phrase).success)
      throw new InputError(
        `${name}, item ${index + 1}: a Dialogflow phrase needs "data". Give other rows as JSON Lines.`,
      );
    const { offset, layOut } = afterItem(text, node);
    const parts = phrase.data.map(({ text, ...rest }) => ({
      text,
      label: rest.meta || rest.alias ? JSON.stringify(rest) : undefined,
    }));
    const write: Example['write'] = (paraphrase) => {
      if (paraphrase.text.length > MAX_PHRASE_LENGTH) return undefined;
      const data = partsOf(paraphrase).map(({ text, label }) => ({
        text,
        ...(label ? JSON.parse(label) : { userDefined: false }),
      }));
      const id = phrase.id === undefined ? undefined : idFor(intent + (region ?? ''), paraphrase.text);
      return layOut({ ...phrase, id, data, count: phrase.count === undefined ? undefined : 0 });
    };
    const isFixed = phrase.isTemplate === true;
    return { offset, example: { ...joinParts(parts), intent, region, isFixed, intentLimit: MAX_PHRASES, write } };
  });
  return cut(text, places);
}
