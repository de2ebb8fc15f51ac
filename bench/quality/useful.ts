import { realDifference, stemsOf, wordDistance } from '../../src/text/words.ts';

/** How many outputs keep the meaning, and are worded differently from the source and from each earlier useful one. */
export function usefulCount(source: string, outputs: readonly { text: string; keepsMeaning: boolean }[]): number {
  const earlier = [stemsOf(source)];
  for (const { text, keepsMeaning } of outputs) {
    const stems = stemsOf(text);
    if (keepsMeaning && earlier.every((other) => wordDistance(other, stems) >= realDifference)) earlier.push(stems);
  }
  return earlier.length - 1;
}
