import { type Arrays, mapValues, sizeOf, zeros } from '../engine/array.ts';
import { free } from '../engine/memory.ts';

/** Arrays with one row for each source in a batch. They are ours, and the runtime reads them in place. */
export class Rows {
  /** An array's data may be longer than its shape needs. */
  constructor(protected arrays: Arrays) {}

  feeds(): Arrays {
    return mapValues(this.arrays, ({ shape, data }) => ({ shape, data: data.subarray(0, sizeOf(shape)) }));
  }

  /** The last row takes the removed one's place. */
  remove(row: number): void {
    this.arrays = mapValues(this.arrays, ({ shape: [rows, ...rest], data }) => {
      const size = sizeOf(rest);
      return { shape: [rows - 1, ...rest], data: data.copyWithin(row * size, (rows - 1) * size, rows * size) };
    });
  }

  /** Row i becomes a copy of row `order[i]`, except in the arrays that are `replaced`. */
  repeat(order: readonly number[], replaced: Arrays = {}): void {
    const repeated = mapValues(this.arrays, ({ shape: [, ...rest], data }, name) => {
      if (replaced[name]) return replaced[name];
      const [array, size] = [zeros([order.length, ...rest]), sizeOf(rest)];
      for (const [row, from] of order.entries())
        array.data.set((data as Float32Array).subarray(from * size, (from + 1) * size), row * size);
      return array;
    });
    this.release();
    this.arrays = repeated;
  }

  release(): void {
    free(Object.values(this.arrays));
  }
}
