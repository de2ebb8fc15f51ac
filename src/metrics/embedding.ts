// Embedding Average, Extrema and Greedy (Liu et al. 2016): cosines, from -1 to 1.
import { mean, sumVectors } from './arithmetic.ts';
import type { Tokens } from './tokens.ts';

export type WordVectors = ReadonlyMap<string, readonly number[]>;

export interface EmbeddingSimilarity {
  embeddingAverage: number;
  embeddingExtrema: number;
  embeddingGreedy: number;
}

function cosine(one: readonly number[], other: readonly number[]): number {
  let product = 0;
  let oneSquared = 0;
  let otherSquared = 0;
  for (let place = 0; place < one.length; place++) {
    product += one[place] * other[place];
    oneSquared += one[place] * one[place];
    otherSquared += other[place] * other[place];
  }
  return product === 0 ? 0 : product / Math.sqrt(oneSquared * otherSquared);
}

/** In each dimension the value furthest from zero; of two as far, the positive. */
function extrema(vectors: (readonly number[])[]): number[] {
  const result = [...vectors[0]];
  for (const vector of vectors) {
    for (let place = 0; place < result.length; place++) {
      const value = vector[place];
      if ((Math.abs(value) - Math.abs(result[place]) || value) > 0) result[place] = value;
    }
  }
  return result;
}

/** Each word's best cosine with a word of the other side, averaged over each side and then over both. */
function greedy(ours: (readonly number[])[], theirs: (readonly number[])[]): number {
  const [ourBest, theirBest] = [ours, theirs].map((side) => side.map(() => -1));
  for (const [row, one] of ours.entries()) {
    for (const [column, other] of theirs.entries()) {
      const similarity = cosine(one, other);
      ourBest[row] = Math.max(ourBest[row], similarity);
      theirBest[column] = Math.max(theirBest[column], similarity);
    }
  }
  return (mean(ourBest) + mean(theirBest)) / 2;
}

/** Words without a vector are passed over, and a side with none scores 0. */
export function embeddingSimilarity(output: Tokens, reference: Tokens, vectors: WordVectors): EmbeddingSimilarity {
  const [ours, theirs] = [output, reference].map((words) =>
    words.map((word) => vectors.get(word)).filter((vector) => vector !== undefined),
  );
  if (ours.length === 0 || theirs.length === 0) return { embeddingAverage: 0, embeddingExtrema: 0, embeddingGreedy: 0 };
  return {
    embeddingAverage: cosine(sumVectors(ours), sumVectors(theirs)),
    embeddingExtrema: cosine(extrema(ours), extrema(theirs)),
    embeddingGreedy: greedy(ours, theirs),
  };
}
