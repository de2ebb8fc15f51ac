import { findNodeAtLocation, type Node } from 'jsonc-parser';
import { joinParts } from '../spans.ts';
import { afterItem } from './json-lists.ts';
import { cut, type Example, type Piece } from './piece.ts';

const SLOT = /(\{[^{}]+\})/;
/** Letters with apostrophes, hyphens or underscores inside, or an abbreviation such as "p.m.". Never a digit. */
const WORD = /^(?:[\p{L}\p{M}]+(?:['_-][\p{L}\p{M}]+)*'?|(?:\p{L}\.)+)$/u;

/** The text without the punctuation that speech lacks, or undefined if Alexa would still refuse it. */
function asSample(text: string, slots: number): string | undefined {
  const sample = text
    .replaceAll('’', "'")
    .replace(/[,;:?!"“”…]|(?<!(?:^|[\s.])\p{L})\.+(?=\s|$)/gu, ' ')
    .replace(/\s+/g, ' ')
    .trim();
  const words = sample.match(/\{[^{}]+\}(?= |$)|[^ ]+/g) ?? [];
  const spoken = words.filter((word) => !/^\{[^{}]+\}$/.test(word));
  // A phrase slot needs other words around it.
  const isAllowed = spoken.length > 0 && spoken.every((word) => WORD.test(word));
  return isAllowed && words.length - spoken.length === slots ? sample : undefined;
}

export function alexaIntents(root: Node): Node[] | undefined {
  const model = findNodeAtLocation(root, ['interactionModel']) ?? root;
  return findNodeAtLocation(model, ['languageModel', 'intents'])?.children;
}

/** An interaction model. Only the samples of intents are read. */
export function alexaPieces(text: string, intents: Node[]): Piece[] {
  const places = intents.flatMap((node) => {
    const intent = findNodeAtLocation(node, ['name'])?.value;
    const samples = findNodeAtLocation(node, ['samples'])?.children?.filter(({ type }) => type === 'string') ?? [];
    return samples.map((sample) => {
      const { offset, layOut } = afterItem(text, sample);
      const parts = (sample.value as string)
        .split(SLOT)
        .map((text, at) => ({ text, label: at % 2 ? 'slot' : undefined }));
      const write: Example['write'] = ({ text, spans }) => {
        const added = asSample(text, spans.length);
        return added && layOut(added);
      };
      return { offset, example: { ...joinParts(parts), intent, write } };
    });
  });
  return cut(text, places);
}
