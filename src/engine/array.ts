// Concrete values: what a program is fed, what it returns, and what a model stores.

export const arrayTypes = {
  float32: Float32Array,
  int32: Int32Array,
  int64: BigInt64Array,
  int8: Int8Array,
  uint8: Uint8Array,
} as const;

export type DType = keyof typeof arrayTypes;
export type Data = Float32Array | Int32Array | BigInt64Array | Int8Array | Uint8Array;

export interface NdArray<D extends Data = Data> {
  readonly shape: readonly number[];
  readonly data: D;
  /** Set while the values live on a GPU. `data` is then empty or out of date, until `download` refreshes it. */
  onDevice?: DeviceBuffer;
}

export interface DeviceBuffer {
  readonly gpuBuffer: unknown;
  dispose(): void;
}

export type Arrays = Record<string, NdArray>;

const dtypes = new Map(Object.entries(arrayTypes).map(([dtype, type]) => [type.name, dtype as DType]));

export function dtypeOf({ data }: NdArray): DType {
  return dtypes.get(data[Symbol.toStringTag]) as DType;
}

export function sizeOf(shape: readonly number[]): number {
  return shape.reduce((size, dim) => size * dim, 1);
}

export function bytesOf({ data }: NdArray): Uint8Array {
  return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
}

export function floats(values: ArrayLike<number>, shape: readonly number[] = [values.length]): NdArray<Float32Array> {
  return { shape, data: new Float32Array(values) };
}

export function ints(values: ArrayLike<number>, shape: readonly number[] = [values.length]): NdArray<Int32Array> {
  return { shape, data: new Int32Array(values) };
}

export function zeros(shape: readonly number[]): NdArray<Float32Array> {
  return { shape, data: new Float32Array(sizeOf(shape)) };
}

/** The first value of a float array, such as a loss. */
export function item({ data }: NdArray): number {
  return Number(data[0]);
}

export function mapValues<A, B>(record: Record<string, A>, change: (value: A, name: string) => B): Record<string, B> {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value, name)]));
}
