// A batch of token sequences, packed end to end so that no padding is ever multiplied by a weight. Only attention
// needs the padded rectangle, and gets it for the price of the transposition that it needs anyway.

import { add, cast, mul, sub } from '../engine/arithmetic.ts';
import { type Arrays, floats, ints } from '../engine/array.ts';
import { gather, range, reshape, sizesOf, unsqueeze } from '../engine/layout.ts';
import { matmul } from '../engine/matmul.ts';
import { sum } from '../engine/reduce.ts';
import { type Dim, product } from '../engine/shape.ts';
import { constant, input, type Tensor, withGradient } from '../engine/tensor.ts';

/** Added to an attention score to hide its key. */
export const hidden = -1e9;

export interface Sequences {
  ids: Tensor; // [tokens]
  /** Where each token stands in the rectangle. */
  rows: Tensor; // [tokens]
  columns: Tensor; // [tokens]
  /** Which token stands in each cell. Padding points at any token. */
  cells: Tensor; // [batch, time]
  /** 1 for a token and 0 for padding. */
  present: Tensor; // [batch, time]
  /** For sampled tokens: the ids that each was drawn from, and the soft shares of them that its gradient goes to. */
  relaxed?: { candidates: Tensor; shares: Tensor }; // [tokens, k]
}

export function sequenceInputs(name: string, batch = 'batch'): Sequences {
  const perToken = (field: string): Tensor => input(`${name}.${field}`, [`${name}.tokens`], 'int32');
  const rectangle = [batch, `${name}.time`];
  return {
    ids: perToken('ids'),
    rows: perToken('rows'),
    columns: perToken('columns'),
    cells: input(`${name}.cells`, rectangle, 'int32'),
    present: input(`${name}.present`, rectangle),
  };
}

export function longest(sequences: readonly (readonly unknown[])[]): number {
  return sequences.reduce((most, { length }) => Math.max(most, length), 0);
}

/** Lengths that are multiples of 8 leave every vectorised sum in the same order, whatever else is in the batch. */
export function padded(length: number): number {
  return Math.ceil(length / 8) * 8;
}

export function sequenceFeeds(
  name: string,
  sequences: readonly (readonly number[])[],
  time = longest(sequences),
): Arrays {
  const [ids, rows, columns]: number[][] = [[], [], []];
  const cells = new Int32Array(sequences.length * time);
  const present = new Float32Array(cells.length);
  for (const [row, sequence] of sequences.entries()) {
    for (const [column, id] of sequence.entries()) {
      cells[row * time + column] = ids.length;
      present[row * time + column] = 1;
      ids.push(id);
      rows.push(row);
      columns.push(column);
    }
  }
  return {
    [`${name}.ids`]: ints(ids),
    [`${name}.rows`]: ints(rows),
    [`${name}.columns`]: ints(columns),
    [`${name}.cells`]: ints(cells, [sequences.length, time]),
    [`${name}.present`]: floats(present, [sequences.length, time]),
  };
}

/** The tokens' vectors, [tokens, width]. A sampled token's gradient goes straight through to its shares as well. */
export function embedded({ ids, relaxed }: Sequences, embed: (ids: Tensor) => Tensor): Tensor {
  const vectors = embed(ids);
  if (!relaxed) return vectors;
  const { candidates, shares } = relaxed;
  return withGradient(vectors, [vectors, shares], (g) => [
    g,
    reshape(matmul(embed(candidates), unsqueeze(g, 2)), shares.shape),
  ]);
}

/** Adds up each sequence's rows of x [tokens, width]: [batch, width]. */
export function sumPerSequence(x: Tensor, sequences: Sequences): Tensor {
  const cells = mul(new HeadLayout(sequences, 1).spread(x, x.shape[1]), unsqueeze(sequences.present, 1, 3));
  return reshape(sum(cells, [2]), [sequences.cells.shape[0], x.shape[1]]);
}

/** Scores [tokens, vocabulary] in which the other tokens come last. */
export function onlyAllowed(scores: Tensor, isAllowed: (token: number) => boolean): Tensor {
  const bans = Array.from({ length: scores.shape[1] as number }, (_, token) => (isAllowed(token) ? 0 : hidden));
  return add(scores, constant(floats(bans)));
}

/** Attention's bias against padded keys: [batch, 1, 1, time]. */
export function paddingBias({ present }: Sequences): Tensor {
  return unsqueeze(mul(sub(1, present), hidden), 1, 2);
}

/** Moves between [tokens, heads × width] and [batch, heads, time, width]. Each move is the other's gradient. */
export class HeadLayout {
  private readonly tokenOfCell: Tensor; // [batch, heads, time]
  private readonly cellOfToken: Tensor; // [tokens, heads]

  constructor(
    private readonly sequences: Sequences,
    private readonly heads: number,
  ) {
    const { cells, rows, columns } = sequences;
    const head = range(heads, cells);
    const time = cast(sizesOf([cells.shape[1]], [cells]), 'int32');
    this.tokenOfCell = add(unsqueeze(mul(cells, heads), 1), unsqueeze(head, 1));
    this.cellOfToken = add(mul(add(unsqueeze(mul(rows, heads), 1), head), time), unsqueeze(columns, 1));
  }

  /** Padding cells hold arbitrary values, and must not affect the result. */
  spread(x: Tensor, width: Dim = (x.shape[1] as number) / this.heads): Tensor {
    const byHead = reshape(x, [product([x.shape[0], this.heads]), width]);
    return withGradient(gather(byHead, this.tokenOfCell), [x], (g) => [this.pack(g)]);
  }

  pack(x: Tensor): Tensor {
    const width = x.shape[3];
    const packed = gather(reshape(x, [product(x.shape.slice(0, 3)), width]), this.cellOfToken);
    return withGradient(reshape(packed, [packed.shape[0], product([this.heads, width])]), [x], (g) => [
      mul(this.spread(g, width), unsqueeze(this.sequences.present, 1, 3)),
    ]);
  }
}
