import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, type Scalar, type YAMLSeq } from 'yaml';
import { InputError } from '../../errors.ts';
import { lineError } from '../../formats/lines.ts';
import { type Annotated, joinParts, partsOf } from '../spans.ts';
import { cut, type Example, isOneLine, newlineOf, type Piece } from './piece.ts';

/** [text](entity), [text]{…} and [text][{…}, {…}]. */
const ENTITY = /\[([^[\]]+)\](\([^()]+\)|\{[^{}]+\}|\[[^[\]]*\])/;

/** An example as written, where additions go, and how to lay one out. */
interface Entry {
  marked: string;
  offset: number;
  layOut(marked: string): string;
}

function unmark(marked: string): Annotated {
  // Splitting gives plain text, an entity's text and its label, in turn.
  const cuts = marked.split(ENTITY);
  return joinParts(
    cuts.flatMap((text, at) => (at % 3 === 2 ? [] : [{ text, label: at % 3 ? cuts[at + 1] : undefined }])),
  );
}

function mark(paraphrase: Annotated): string | undefined {
  const marked = partsOf(paraphrase)
    .map(({ text, label }) => (label ? `[${text}]${label}` : text))
    .join('');
  // Brackets of its own could read as an annotation, a slash as an intent's name, and ${…} as a variable.
  const isPlain = partsOf(paraphrase).every(({ text, label }) => label || !/[[\]]/.test(text));
  return isPlain && isOneLine(marked) && !/^\/|\$\{/.test(marked) ? marked : undefined;
}

function blockEntries(text: string, { range }: Scalar): Entry[] {
  const [start, end] = range as number[];
  return [...text.slice(start, end).matchAll(/(?<=\n)([ \t]*- +)(\S[^\r\n]*)/g)].map(
    ({ 0: line, 1: lead, 2: marked, index }) => ({
      marked,
      offset: start + index + line.length,
      layOut: (added) => lead + added,
    }),
  );
}

/** The longer form, in which each example has a `text` and may have `metadata`. */
function listEntries(text: string, { items, range }: YAMLSeq): Entry[] {
  const [first] = range as number[];
  const indent = text.slice(text.lastIndexOf('\n', first) + 1, first);
  return items.flatMap((item) => {
    const example = isMap(item) ? item.get('text') : isScalar(item) && item.value;
    if (typeof example !== 'string' || !isNode(item)) return [];
    const [start, end] = item.range as number[];
    const restOfLine = /[^\r\n]*/y;
    restOfLine.lastIndex = start + text.slice(start, end).trimEnd().length;
    restOfLine.exec(text);
    const layOut = (added: string): string => `${indent}- ${isMap(item) ? 'text: ' : ''}${JSON.stringify(added)}`;
    return [{ marked: example, offset: restOfLine.lastIndex, layOut }];
  });
}

/** Rasa's training data. Only the examples of intents are read: synonyms, regexes and lookups are left alone. */
export function rasaPieces(name: string, text: string): Piece[] {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const fault = (offset: number, problem: string): Error => lineError(name, lineCounter.linePos(offset).line, problem);
  const [error] = document.errors;
  if (error) throw fault(error.pos[0], `this is not valid YAML (${error.message}).`);
  const nlu = document.get('nlu');
  if (!isSeq(nlu)) throw new InputError(`${name} is not Rasa training data: it has no "nlu" list.`);

  const newline = newlineOf(text);
  const places = nlu.items.flatMap((item) => {
    if (!isMap(item) || !item.has('intent') || !item.get('examples')) return [];
    const examples: unknown = item.get('examples', true);
    const isBlock = isScalar(examples) && examples.type === 'BLOCK_LITERAL';
    if (!isBlock && (!isSeq(examples) || examples.flow))
      throw fault(item.range?.[0] ?? 0, 'write "examples: |", and each example on a line below it, after a dash.');
    const entries = isSeq(examples) ? listEntries(text, examples) : blockEntries(text, examples);
    return entries.map(({ marked, offset, layOut }) => {
      const write: Example['write'] = (paraphrase) => {
        const added = mark(paraphrase);
        return added && newline + layOut(added);
      };
      return { offset, example: { ...unmark(marked.trim()), intent: String(item.get('intent')), write } };
    });
  });
  return cut(text, places);
}
