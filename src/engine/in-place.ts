// Element-wise updates of large arrays, such as an optimiser's, where those arrays lie.

import { mul } from './arithmetic.ts';
import { type Arrays, bytesOf, mapValues, type NdArray, sizeOf } from './array.ts';
import { free } from './memory.ts';
import { Program } from './program.ts';
import type { RuntimeOptions } from './runtime.ts';
import { input, type Tensor } from './tensor.ts';

/** Small enough that a slice's temporaries stay in the processor's cache. */
const sliceLength = 2 ** 17;

function flat(array: NdArray): NdArray {
  return { ...array, shape: [sizeOf(array.shape)] };
}

/** An element-wise graph over vectors, each of whose outputs replaces the input of its name. */
export class InPlaceProgram {
  private constructor(
    private readonly program: Program,
    private readonly onGpu: boolean,
  ) {}

  static async compile(outputs: Record<string, Tensor>, options: RuntimeOptions): Promise<InPlaceProgram> {
    const program = await Program.compile(outputs, { ...options, resident: Object.keys(outputs) });
    return new InPlaceProgram(program, options.device === 'webgpu');
  }

  /** `arrays` are all of one size, and of any shape. */
  async run(arrays: Arrays, scalars: Arrays): Promise<void> {
    if (this.onGpu) {
      for (const [name, result] of Object.entries(await this.program.run({ ...mapValues(arrays, flat), ...scalars }))) {
        arrays[name].onDevice?.dispose();
        arrays[name].onDevice = result.onDevice;
      }
      return;
    }
    const { length } = Object.values(arrays)[0].data;
    for (let start = 0; start < length; start += sliceLength) {
      const end = Math.min(start + sliceLength, length);
      const slices = mapValues(arrays, ({ data }) => ({ shape: [end - start], data: data.subarray(start, end) }));
      const results = await this.program.run({ ...slices, ...scalars });
      for (const [name, result] of Object.entries(results)) bytesOf(slices[name]).set(bytesOf(result));
      free(Object.values(results));
    }
  }

  release(): Promise<void> {
    return this.program.release();
  }
}

/** The same arrays on the host, with the current values of those that were updated on a GPU. */
export async function download(arrays: Arrays): Promise<Arrays> {
  const remote = Object.values(arrays).filter(({ onDevice }) => onDevice);
  if (remote.length > 0) {
    // The binding's own download crashes the process, so a graph does the copying.
    const copy = await Program.compile(
      { values: mul(input('values', ['size']), input('one', [])) },
      { device: 'webgpu' },
    );
    const one = { shape: [], data: Float32Array.of(1) };
    for (const array of remote) bytesOf(array).set(bytesOf((await copy.run({ values: flat(array), one })).values));
    await copy.release();
  }
  return mapValues(arrays, ({ shape, data }) => ({ shape, data }));
}
