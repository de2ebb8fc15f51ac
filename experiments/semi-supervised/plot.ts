// Quora's test set on two axes, copying and BLEU, where models of equal i-BLEU lie on one line.

import type { Row } from './table.ts';

interface Point {
  selfBleu: number;
  bleu4: number;
}

const [width, height] = [760, 460];
const frame = { left: 50, right: 560, top: 20, bottom: 415 };
const [selfBleus, bleus] = [
  [20, 80],
  [16, 36],
];
const colours = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00'];
const grey = '#777';
const marks: Record<string, string> = {
  supervised: '△',
  dual: '○',
  'dual-continued': '□',
  'dual-penalised': '■',
  semi: '●',
  'semi-no-prior': '◆',
};

/** Yu et al.'s Tables 1 and 3 give BLEU-4 and i-BLEU, from which self-BLEU follows. */
const published = (
  [
    ['dual', 20.18, 11.08, '20K'],
    ['semi', 22.82, 11.6, '20K'],
    ['supervised', 26.94, 14.5, ''],
    ['dual', 28.19, 14.83, ''],
    ['semi-no-prior', 28.23, 14.81, '100K'],
  ] as const
).map(([method, bleu4, iBleu, note]) => ({ method, bleu4, selfBleu: (0.8 * bleu4 - iBleu) / 0.2, note }));

const scaled = (value: number, [least, most]: number[], from: number, to: number): number =>
  Math.round(from + ((to - from) * (value - least)) / (most - least));
const xOf = (selfBleu: number): number => scaled(selfBleu, selfBleus, frame.left, frame.right);
const yOf = (bleu4: number): number => scaled(bleu4, bleus, frame.bottom, frame.top);

function text(x: number, y: number, content: string | number, fill = '#222', anchor = 'middle'): string {
  return `<text x="${x}" y="${y + 4}" fill="${fill}" text-anchor="${anchor}">${content}</text>`;
}

const mark = ({ selfBleu, bleu4 }: Point, method: string, fill: string): string =>
  `<g font-size="19">${text(xOf(selfBleu), yOf(bleu4), marks[method], fill)}</g>`;

function equalIBleu(iBleu: number): string[] {
  const bleuAt = (selfBleu: number): number => (iBleu + 0.2 * selfBleu) / 0.8;
  const first = Math.max(selfBleus[0], (0.8 * bleus[0] - iBleu) / 0.2);
  const last = Math.min(selfBleus[1], (0.8 * bleus[1] - iBleu) / 0.2);
  return [
    `<path d="M${xOf(first)} ${yOf(bleuAt(first))}L${xOf(last)} ${yOf(bleuAt(last))}" stroke="#ddd"/>`,
    text(xOf(last) - 6, yOf(bleuAt(last)) + 14, `i-BLEU ${iBleu}`, '#999', 'end'),
  ];
}

const ticks = ([least, most]: number[], step: number): number[] =>
  Array.from({ length: (most - least) / step + 1 }, (_, index) => least + index * step);

export function plotOf(rows: readonly Row[]): string {
  const ours = rows.filter(({ corpus, test, method }) => corpus === 'quora' && test === 'test' && method !== 'copy');
  const groupOf = ({ start, labelled = 0 }: Row): string => `${start}, ${labelled / 1000}K pairs`;
  const groups = [...new Set(ours.map(groupOf))];
  const legend = [
    ...groups.map((group, index) => [group, colours[index]]),
    ['Yu et al.', grey],
    ...Object.entries(marks).map(([method, symbol]) => [`${symbol} ${method}`, '#222']),
  ];
  const { left, right, top, bottom } = frame;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="13">`,
    '<title>BLEU-4 against self-BLEU on Quora</title>',
    `<rect width="${width}" height="${height}" fill="#fff"/>`,
    ...[10, 12, 14, 16, 18].flatMap(equalIBleu),
    `<path d="M${left} ${top}V${bottom}H${right}" fill="none" stroke="#222"/>`,
    ...ticks(selfBleus, 10).map((value) => text(xOf(value), bottom + 12, value)),
    ...ticks(bleus, 4).map((value) => text(left - 6, yOf(value), value, '#222', 'end')),
    text((left + right) / 2, bottom + 32, 'self-BLEU: how much is copied'),
    text(left + 6, top, 'BLEU-4', '#222', 'start'),
    ...published.flatMap((point) => [
      mark(point, point.method, grey),
      text(xOf(point.selfBleu), yOf(point.bleu4) - 14, point.note, grey),
    ]),
    ...ours.map((row) => mark(row as Row & Point, row.method, colours[groups.indexOf(groupOf(row))])),
    ...legend.map(([label, fill], index) => text(right + 20, top + 20 * index, label, fill, 'start')),
    '</svg>\n',
  ].join('\n');
}
