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

  grow(slots: number): void {
    const earlier = this.feeds();
    this.shape = this.shape.with(2, slots);
    const size = this.shape.reduce((a, b) => a * b);
    this.data = new Map([...this.data.keys()].map((name) => [name, new Float32Array(size)]));
    this.write(earlier, 0);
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
