/** Runs `work` on groups of items of like length whose loads add up to at most 1, and restores the order. */
export async function inBatches<T, R>(
  items: readonly T[],
  lengthOf: (item: T) => number,
  loadOf: (item: T) => number,
  work: (batch: T[]) => Promise<R[]>,
): Promise<R[]> {
  const waiting = [...items.keys()].sort((a, b) => lengthOf(items[b]) - lengthOf(items[a]));
  const results: R[] = Array(items.length);
  for (let start = 0; start < waiting.length;) {
    // The first is the longest, and the others are padded to it.
    const group = waiting.slice(start, start + Math.max(1, Math.floor(1 / loadOf(items[waiting[start]]))));
    for (const [row, result] of (await work(group.map((index) => items[index]))).entries())
      results[group[row]] = result;
    start += group.length;
  }
  return results;
}
