// The safetensors format: the header's length in 8 bytes, a JSON header, then the arrays' bytes.

import { type Arrays, arrayTypes, bytesOf, type DType, dtypeOf, type NdArray, sizeOf } from '../engine/array.ts';
import { InputError, messageOf } from '../errors.ts';

const typeNames: Record<DType, string> = { float32: 'F32', int32: 'I32', int64: 'I64', int8: 'I8', uint8: 'U8' };

export interface Safetensors {
  arrays: Arrays;
  metadata: Record<string, string>;
}

interface Entry {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

/** The file in chunks, so that the arrays are not copied. */
export function encodeSafetensors({ arrays, metadata }: Safetensors): Uint8Array[] {
  const header: Record<string, unknown> = { __metadata__: metadata };
  let end = 0;
  for (const [name, array] of Object.entries(arrays)) {
    const start = end;
    end += array.data.byteLength;
    header[name] = { dtype: typeNames[dtypeOf(array)], shape: array.shape, data_offsets: [start, end] };
  }
  const json = new TextEncoder().encode(JSON.stringify(header));
  const padding = new TextEncoder().encode(' '.repeat(-json.length & 7));
  const length = new Uint8Array(BigUint64Array.of(BigInt(json.length + padding.length)).buffer);
  return [length, json, padding, ...Object.values(arrays).map(bytesOf)];
}

/** `slice` gives part of a file of `size` bytes, in a buffer of its own. */
export async function decodeSafetensors(
  size: number,
  slice: (start: number, length: number) => Promise<ArrayBuffer>,
): Promise<Safetensors> {
  const read = (start: number, length: number): Promise<ArrayBuffer> => {
    if (start + length > size) throw new Error('it is truncated, or not a safetensors file.');
    return slice(start, length);
  };
  const headerLength = Number(new BigUint64Array(await read(0, 8))[0]);
  const { __metadata__: metadata = {}, ...entries } = JSON.parse(new TextDecoder().decode(await read(8, headerLength)));

  const readArray = async ([name, entry]: [string, Entry]): Promise<[string, NdArray]> => {
    const {
      shape,
      data_offsets: [start, end],
    } = entry;
    const dtype = (Object.keys(typeNames) as DType[]).find((known) => typeNames[known] === entry.dtype);
    if (!dtype) throw new Error(`${name} is stored as ${entry.dtype}. Save the model in float32.`);
    const data = new arrayTypes[dtype](await read(8 + headerLength + start, end - start));
    if (data.length !== sizeOf(shape)) throw new Error(`${name} does not match its shape.`);
    return [name, { shape, data }];
  };
  return { arrays: Object.fromEntries(await Promise.all(Object.entries<Entry>(entries).map(readArray))), metadata };
}

/** Turns any failure to read `name` into a line for the user. */
export function unreadable(name: string): (error: unknown) => never {
  return (error) => {
    throw new InputError(`${name} cannot be read: ${messageOf(error).split('\n')[0]}`);
  };
}
