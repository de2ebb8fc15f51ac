import { applyEdits, type Edit, findNodeAtLocation, type JSONPath, type Node, parseTree } from 'jsonc-parser';
import { lineError } from '../../formats/lines.ts';
import type { Fields } from '../../formats/rows.ts';
import type { TextObjects } from '../../formats/text-rows.ts';
import { type Span, splitsAWord } from '../spans.ts';
import { MARK, type Piece } from './piece.ts';
import { rowPieces } from './rows.ts';

const OFFSET_KEYS = ['start|begin', 'end'].map((side) => new RegExp(`^(?:${side})_?(?:offset|char|index|pos)?$`, 'i'));

interface Offsets extends Span {
  paths: JSONPath[];
  /** Whether the offsets are written as strings. */
  isQuoted: boolean;
  /** The annotated text, if the annotation repeats it. */
  value: unknown;
}

/** Of an object with a start and an end, or of spaCy's and doccano's [start, end, label]. */
function offsetKeys(item: Fields): string[] | undefined {
  const isTriple = Array.isArray(item) && typeof item[0] === 'number' && typeof item[2] === 'string';
  const keys = isTriple ? ['0', '1'] : OFFSET_KEYS.map((name) => Object.keys(item).find((key) => name.test(key)) ?? '');
  return keys.every((key) => /^-?\d+$/.test(String(item[key]))) ? keys : undefined;
}

/** Every annotation that lies in a list, however deep. */
function offsetsIn(value: unknown, path: JSONPath = []): Offsets[] {
  if (typeof value !== 'object' || value === null) return [];
  const item = value as Fields;
  const pathTo = (key: string): JSONPath => [...path, Array.isArray(value) ? Number(key) : key];
  const keys = path.some((step) => typeof step === 'number') && offsetKeys(item);
  if (!keys) return Object.entries(item).flatMap(([key, inner]) => offsetsIn(inner, pathTo(key)));
  const [start, end] = keys.map((key) => Number(item[key]));
  const label = JSON.stringify(Object.entries(item).filter(([key]) => !keys.includes(key)));
  const isQuoted = typeof item[keys[0]] === 'string';
  return [{ start, end, label, isQuoted, paths: keys.map(pathTo), value: item.text ?? item.value }];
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
      ({ start, end, value }) =>
        end > points.length || (value === source.slice(start, end) && value !== points.slice(start, end).join('')),
    );
    const read = (offset: number): number => (inUnits ? offset : points.slice(0, offset).join('').length);
    const spans = offsets.map(({ start, end, label, value }) => {
      const edges = [read(start), read(end)];
      const marked = source.slice(...edges);
      // A value may be a synonym of what it marks, but then that is whole words.
      const isAmiss = value !== undefined && String(value) !== marked && edges.some((at) => splitsAWord(source, at));
      if (start < 0 || end > source.length || marked.trim() === '' || isAmiss)
        throw lineError(name, line, `the offsets ${start} to ${end} do not mark their value's characters in "${key}".`);
      return { start: edges[0], end: edges[1], label };
    });
    return {
      example: {
        text: source,
        spans,
        isFixed: fields[MARK.name] === MARK.value,
        write({ text, spans }) {
          const counted = (offset: number): number => (inUnits ? offset : [...text.slice(0, offset)].length);
          const moves = offsets.flatMap(({ paths, isQuoted }, index) =>
            [spans[index].start, spans[index].end]
              .map(counted)
              .map((offset, side): [JSONPath, unknown] => [paths[side], isQuoted ? String(offset) : offset]),
          );
          return edited(raw.trim(), [[[key], text], ...moves], fields);
        },
      },
    };
  });
}
