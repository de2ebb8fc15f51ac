import { open } from 'node:fs/promises';
import { writeAtomically } from '../files.ts';
import { decodeSafetensors, encodeSafetensors, type Safetensors, unreadable } from './safetensors-format.ts';

export function writeSafetensors(path: string, content: Safetensors): Promise<void> {
  return writeAtomically(path, encodeSafetensors(content));
}

export async function readSafetensors(path: string): Promise<Safetensors> {
  const file = await open(path).catch(unreadable(path));
  const slice = async (start: number, length: number): Promise<ArrayBuffer> =>
    (await file.read(Buffer.allocUnsafeSlow(length), 0, length, start)).buffer.buffer;
  return file
    .stat()
    .then(({ size }) => decodeSafetensors(size, slice))
    .catch(unreadable(path))
    .finally(() => file.close());
}
