import { stemsOf } from '../../src/text/words.ts';

/** A stem that paraphrases keep more often than this has no ready synonym. */
const mostKept = 0.95;
/** As if each stem had also been kept this often, so that one chance loss says little. */
const prior = 8;

/** The stems that sets of mutual paraphrases show to be replaceable. */
export function replaceableStems(sets: readonly (readonly string[])[]): string[] {
  const counts = new Map<string, { pairs: number; kept: number }>();
  for (const set of sets) {
    const stems = set.map((text) => new Set(stemsOf(text)));
    for (const stem of new Set(stems.flatMap((own) => [...own]))) {
      const holders = stems.filter((own) => own.has(stem)).length;
      const { pairs, kept } = counts.get(stem) ?? { pairs: prior, kept: prior };
      counts.set(stem, { pairs: pairs + holders * (set.length - 1), kept: kept + holders * (holders - 1) });
    }
  }
  return [...counts].flatMap(([stem, { pairs, kept }]) => (kept / pairs > mostKept ? [] : [stem])).sort();
}
