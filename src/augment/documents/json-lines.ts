import { applyEdits, type Edit, findNodeAtLocation, type JSONPath, type Node, parseTree } from 'jsonc-parser';
import { lineError } from '../../formats/lines.ts';
import type { Fields } from '../../formats/rows.ts';
import type { TextObjects } from '../../formats/text-rows.ts';
import type { Span } from '../spans.ts';
import { MARK, type Piece } from './piece.ts';
import { rowPieces } from './rows.ts';

// As objects, or as spaCy's and doccano's [start, end, label].
const OFFSET_KEYS = [
  ['start', 'end'],
  ['start_offset', 'end_offset'],
  ['start_char', 'end_char'],
  ['startIndex', 'endIndex'],
  ['begin', 'end'],
  [0, 1],
];

interface Offsets extends Span {
  paths: JSONPath[];
  /** Its other values, one of which may repeat the annotated text. */
  others: unknown[];
}

/** Every annotation, however deep, that lies in a list and has a start and an end. */
function offsetsIn(value: unknown, path: JSONPath = []): Offsets[] {
  if (typeof value !== 'object' || value === null) return [];
  const item = value as Record<string | number, unknown>;
  const isAnnotation =
    path.some((step) => typeof step === 'number') && (!Array.isArray(value) || typeof value[2] === 'string');
  const keys = isAnnotation && OFFSET_KEYS.find((pair) => pair.every((key) => Number.isInteger(item[key])));
  if (!keys) {
    return Object.entries(item).flatMap(([key, inner]) =>
      offsetsIn(inner, [...path, Array.isArray(value) ? Number(key) : key]),
    );
  }
  const [start, end] = keys.map((key) => item[key] as number);
  const others = Object.entries(item).flatMap(([key, other]) => (keys.map(String).includes(key) ? [] : [other]));
  return [{ start, end, others, label: JSON.stringify(others), paths: keys.map((key) => [...path, key]) }];
}

function edited(raw: string, changes: [JSONPath, unknown][], fields: Fields): string {
  const root = parseTree(raw) as Node;
  const isMarked = MARK.name in fields;
  const edits = [...changes, ...(isMarked ? [[[MARK.name], MARK.value] as const] : [])].map(([path, value]): Edit => {
    const { offset, length } = findNodeAtLocation(root, [...path]) as Node;
    return { offset, length, content: JSON.stringify(value) };
  });
  const space = /^\{\s*"[^"]*": /.test(raw) ? ' ' : '';
  const content = `,${space}"${MARK.name}":${space}"${MARK.value}"`;
  return applyEdits(raw, isMarked ? edits : [...edits, { offset: raw.length - 1, length: 0, content }]);
}

export function jsonLinePieces(name: string, { key, rows }: TextObjects): AsyncGenerator<Piece> {
  return rowPieces(rows, ({ line, raw, fields, text: tidied }) => {
    const offsets = tidied === '' ? [] : offsetsIn(fields);
    const source = offsets.length > 0 ? (fields[key] as string) : tidied;
    const points = offsets.length > 0 ? [...source] : [];
    // Offsets count code points, as Python does, unless the row's own values show that they count UTF-16 units.
    const inUnits = offsets.some(
      ({ start, end, others }) =>
        end > points.length ||
        (others.includes(source.slice(start, end)) && !others.includes(points.slice(start, end).join(''))),
    );
    const read = (offset: number): number => (inUnits ? offset : points.slice(0, offset).join('').length);
    const spans = offsets.map(({ start, end, label }) => {
      if (start < 0 || end > source.length || !source.slice(read(start), read(end)).trim())
        throw lineError(name, line, `the offsets ${start} to ${end} mark no part of "${key}".`);
      return { start: read(start), end: read(end), label };
    });
    return {
      example: {
        text: source,
        spans,
        isFixed: fields[MARK.name] === MARK.value,
        write({ text, spans }) {
          const counted = (offset: number): number => (inUnits ? offset : [...text.slice(0, offset)].length);
          const moves = spans.flatMap(({ start, end }, index) =>
            [start, end].map((offset, side): [JSONPath, number] => [offsets[index].paths[side], counted(offset)]),
          );
          return edited(raw.trim(), [[[key], text], ...moves], fields);
        },
      },
    };
  });
}
