import { type Arrays, mapValues, type NdArray, zeros } from '../engine/array.ts';
import { free } from '../engine/memory.ts';
import { Rows } from './rows.ts';

/** Keys and values between decoder steps, each [rows, heads, slots, width]. A step writes only its own tokens. */
export class Cache extends Rows {
  declare protected arrays: Record<string, NdArray<Float32Array>>;

  constructor(sizes: Record<string, { heads: number; width: number }>, rows: number) {
    super(mapValues(sizes, ({ heads, width }) => zeros([rows, heads, 0, width])));
  }

  get slots(): number {
    return Object.values(this.arrays)[0].shape[2];
  }

  /** Spreads the slots out within their buffers, which get room for `expected` slots whenever they are too small. */
  grow(slots: number, expected: number = slots): void {
    this.arrays = mapValues(this.arrays, (array) => {
      const [rows, heads, earlier, width] = array.shape;
      let { data } = array;
      if (data.length < rows * heads * slots * width) {
        data = new Float32Array(rows * heads * Math.max(slots, expected) * width);
        data.set(array.data.subarray(0, rows * heads * earlier * width));
        free([array]);
      }
      for (let head = rows * heads - 1; head > 0 && earlier > 0; head--) {
        data.copyWithin(head * slots * width, head * earlier * width, (head + 1) * earlier * width);
      }
      return { shape: array.shape.with(2, slots), data };
    });
  }

  /** Moves `arrays`, which have fewer slots, to the slots from `start`. */
  write(arrays: Arrays, start: number): void {
    for (const [name, { shape, data }] of Object.entries(this.arrays)) {
      const [rows, heads, slots, width] = shape;
      const fresh = arrays[name] as NdArray<Float32Array>;
      const size = fresh.shape[2] * width;
      for (let head = 0; head < rows * heads; head++) {
        data.set(fresh.data.subarray(head * size, (head + 1) * size), (head * slots + start) * width);
      }
    }
    free(Object.values(arrays));
  }
}
