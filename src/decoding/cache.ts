// Keys and values between decoder steps. The arrays are ours and the runtime reads them in place, so a step costs only
// the writing of its own tokens.

import type { Arrays, NdArray } from '../engine/array.ts';
import { free } from '../engine/memory.ts';

/** Named arrays [rows, heads, slots, width], all of one shape. */
export class Cache {
  private constructor(
    private data: Map<string, Float32Array>,
    private shape: readonly number[],
  ) {}

  static of(arrays: Arrays): Cache {
    const entries = Object.entries(arrays as Record<string, NdArray<Float32Array>>);
    return new Cache(new Map(entries.map(([name, { data }]) => [name, data])), entries[0][1].shape);
  }

  static empty(names: readonly string[], rows: number, heads: number, width: number): Cache {
    return new Cache(new Map(names.map((name) => [name, new Float32Array()])), [rows, heads, 0, width]);
  }

  get slots(): number {
    return this.shape[2];
  }

  feeds(): Arrays {
    const [rows, heads, slots, width] = this.shape;
    const size = rows * heads * slots * width;
    return Object.fromEntries(
      [...this.data].map(([name, data]) => [name, { shape: this.shape, data: data.subarray(0, size) }]),
    );
  }

  /** The last row takes the removed one's place. */
  remove(row: number): void {
    const [rows, heads, slots, width] = this.shape;
    const size = heads * slots * width;
    for (const data of this.data.values()) data.copyWithin(row * size, (rows - 1) * size, rows * size);
    this.shape = this.shape.with(0, rows - 1);
  }

  /** Spreads the slots out within their buffers, which get room for `expected` slots whenever they are too small. */
  grow(slots: number, expected: number = slots): void {
    const [rows, heads, earlier, width] = this.shape;
    for (const [name, data] of this.data) {
      let target = data;
      if (data.length < rows * heads * slots * width) {
        target = new Float32Array(rows * heads * Math.max(slots, expected) * width);
        target.set(data.subarray(0, rows * heads * earlier * width));
        free([{ shape: [], data }]);
        this.data.set(name, target);
      }
      for (let head = rows * heads - 1; head > 0 && earlier > 0; head--) {
        target.copyWithin(head * slots * width, head * earlier * width, (head + 1) * earlier * width);
      }
    }
    this.shape = this.shape.with(2, slots);
  }

  release(): void {
    free(Object.values(this.feeds()));
  }

  /** Moves `arrays`, which have fewer slots, to the slots from `start`. */
  write(arrays: Arrays, start: number): void {
    const [rows, heads, slots, width] = this.shape;
    for (const [name, data] of this.data) {
      const fresh = arrays[name] as NdArray<Float32Array>;
      const size = fresh.shape[2] * width;
      for (let head = 0; head < rows * heads; head++) {
        data.set(fresh.data.subarray(head * size, (head + 1) * size), (head * slots + start) * width);
      }
    }
    free(Object.values(arrays));
  }
}
