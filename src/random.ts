/** Uniform numbers in [0, 1). */
export type Random = () => number;

function scramble(state: number): number {
  const once = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
  const twice = Math.imul(once ^ (once >>> 15), 0x735a2d97);
  return twice ^ (twice >>> 15);
}

/** A SplitMix32 stream that depends only on its keys, so any part of a run can be replayed alone. */
export function seededRandom(...keys: (number | string)[]): Random {
  let state = 0;
  for (const character of JSON.stringify(keys)) state = scramble(state + (character.codePointAt(0) ?? 0));
  return () => {
    state = (state + 0x9e3779b9) | 0;
    return (scramble(state) >>> 0) / 2 ** 32;
  };
}

export function shuffled<T>(items: readonly T[], random: Random): T[] {
  const result = [...items];
  for (let last = result.length - 1; last > 0; last--) {
    const other = Math.floor(random() * (last + 1));
    [result[last], result[other]] = [result[other], result[last]];
  }
  return result;
}

/** Standard normal numbers, by the Box–Muller transform. */
export function gaussians(count: number, random: Random): number[] {
  return Array.from({ length: count }, () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random()));
}
