// Copying, counted in token bigrams: a token is copied if it follows the same token in the source. Reusing a word in a
// new place is not copying. Sequences close with the end token, which never counts.

/** The tokens that would be copied if written after `previous`, or at the start. */
export function continuations(source: readonly number[], previous: number | undefined): number[] {
  return [...new Set(source.filter((_, at) => at < source.length - 1 && source[at - 1] === previous))];
}

/** The share of all the targets' tokens that are copied. */
export function copiedShare(pairs: readonly { source: readonly number[]; target: readonly number[] }[]): number {
  let [copied, total] = [0, 0];
  for (const { source, target } of pairs) {
    for (let at = 0; at < target.length - 1; at++, total++)
      if (continuations(source, target[at - 1]).includes(target[at])) copied++;
  }
  return copied / Math.max(total, 1);
}
