export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

export function highest(values: readonly number[]): number {
  return values.reduce((best, value) => Math.max(best, value), Number.NEGATIVE_INFINITY);
}

/** Adds vectors place by place. The shorter ones count as padded with zeros. */
export function sumVectors(vectors: Iterable<ArrayLike<number>>): number[] {
  const totals: number[] = [];
  for (const vector of vectors) {
    while (totals.length < vector.length) totals.push(0);
    for (let place = 0; place < vector.length; place++) totals[place] += vector[place];
  }
  return totals;
}
