import { porterStem } from '../metrics/porter.ts';
import { wordsOfAnyScript } from '../metrics/tokens.ts';

/** With single spaces and straight quotes. */
export function plain(text: string): string {
  return text.trim().replace(/\s+/g, ' ').replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
}

/** Lower-cased and without punctuation, so that "don't" is the one word "dont". */
export function wordsOf(text: string): readonly string[] {
  return wordsOfAnyScript(text.replace(/(?<=\p{L})['’](?=\p{L})/gu, ''));
}

/** Word edit distance over the longer length: 0 for the same words in the same order, 1 for none in common. */
export function wordDistance(a: readonly string[], b: readonly string[]): number {
  const costs = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (const [row, left] of a.entries()) {
    let diagonal = costs[0];
    costs[0] = row + 1;
    for (let column = 1; column <= b.length; column++) {
      const replaced = diagonal + Number(left !== b[column - 1]);
      diagonal = costs[column];
      costs[column] = Math.min(replaced, costs[column] + 1, costs[column - 1] + 1);
    }
  }
  return costs[b.length] / Math.max(a.length, b.length, 1);
}

const padding = new Set(['a', 'an', 'the', 'please', 'kindly', 'just', 'now', 'hey', 'hi']);

/** What distance is measured over when padding or inflecting a sentence must not count as rewording it. */
export function stemsOf(text: string): string[] {
  return wordsOf(text)
    .filter((word) => !padding.has(word))
    .map(porterStem);
}

/** At this distance between their stems, two texts are worded differently. */
export const realDifference = 0.25;
