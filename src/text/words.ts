const word = /[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{scx=Thai}]|[\p{L}\p{M}\p{N}]+(?:'[\p{L}\p{M}]+)?/gu;

/** Lower-cased, without punctuation. In scripts written without spaces, each character counts as a word. */
export function wordsOf(text: string): string[] {
  return text.toLowerCase().replaceAll('’', "'").match(word) ?? [];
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
