import type { NdArray } from './array.ts';

const { port1: sink } = new MessageChannel();
sink.close();

/**
 * Frees arrays now, by sending them to a closed port. Left to the garbage collector, large results pile up, start full
 * collections many times a step, and make each new result fault in fresh pages. They must own their buffers.
 */
export function free(arrays: readonly NdArray[]): void {
  for (const { onDevice } of arrays) onDevice?.dispose();
  sink.postMessage(undefined, [...new Set(arrays.map(({ data }) => data.buffer as ArrayBuffer))]);
}
