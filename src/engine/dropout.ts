// Dropout whose masks depend only on a fed key. The runtime's own random operators keep their state in the session,
// so a resumed run would replay its first masks; they are also slow. Here a mask is put together from the rows of one
// fixed table, chosen by a hash of the key.

import { type Random, seededRandom, shuffled } from '../random.ts';
import { add, isPositive, mul, relu, remainder } from './arithmetic.ts';
import { type Arrays, floats, ints } from './array.ts';
import { gather, range, reshape } from './layout.ts';
import { factors, product } from './shape.ts';
import { constant, input, literal, type Tensor, withGradient } from './tensor.ts';

/** Prime, so that every stride visits every row. */
const tableRows = 1021;
const widestRow = 256;

export class Dropout {
  private readonly keys = input('dropout.keys', ['dropout.sites', 2], 'int32');
  private readonly tables = new Map<number, Tensor>();
  private sites = 0;

  private readonly keptRows: number;

  constructor(private readonly rate: number) {
    this.keptRows = Math.max(1, Math.round(tableRows * (1 - rate)));
  }

  apply(x: Tensor): Tensor {
    if (this.rate === 0) return x;
    const { fixed, names } = factors(x.shape);
    const width = Math.min(fixed & -fixed, widestRow);
    const key = gather(this.keys, literal(this.sites++, 'int32'));
    const [stride, offset] = [0, 1].map((index) => gather(key, literal(index, 'int32')));
    const counter = remainder(range(product([fixed / width, ...names]), x), tableRows);
    const rows = remainder(add(mul(counter, stride), offset), tableRows);
    return mul(x, reshape(gather(this.table(width), rows), x.shape, x));
  }

  /** ReLU, then dropout. The result alone shows what passed both, so the mask is not kept for the gradient. */
  relu(x: Tensor): Tensor {
    if (this.rate === 0) return relu(x);
    const y = relu(this.apply(x));
    return withGradient(y, [x], (g) => [mul(mul(g, isPositive(y)), tableRows / this.keptRows)]);
  }

  /** The key of one step, for every site traced so far. */
  feeds(random: Random): Arrays {
    const keys = Array.from({ length: this.sites * 2 }, () => 1 + Math.floor(random() * (tableRows - 1)));
    return { 'dropout.keys': ints(keys, [this.sites, 2]) };
  }

  /** Every column drops the same share of its rows and averages 1, so no feature is favoured. */
  private table(width: number): Tensor {
    if (!this.tables.has(width)) {
      const column = Array.from({ length: tableRows }, (_, row) =>
        row < this.keptRows ? tableRows / this.keptRows : 0,
      );
      const columns = Array.from({ length: width }, (_, index) => shuffled(column, seededRandom('dropout', index)));
      const values = column.flatMap((_, row) => columns.map((values) => values[row]));
      this.tables.set(width, constant(floats(values, [tableRows, width])));
    }
    return this.tables.get(width) as Tensor;
  }
}
