// A linear model that gives one label to each position of a sequence, left to right, by beam search.

/** For each feature, its weights as label index, weight, label index, weight, ... */
export interface Labeller {
  labels: string[];
  weights: Map<string, number[]>;
}

export interface Sequence {
  /** Each position's features that do not depend on any label. */
  features: string[][];
  /** The further features of the next position, given the labels so far. */
  featuresAfter: (labels: readonly string[]) => string[];
  beamWidth: number;
}

export interface Path {
  labels: string[];
  score: number;
}

export const EMPTY_PATH: Path = { labels: [], score: 0 };

function addWeights(scores: number[], { weights }: Labeller, features: string[]): number[] {
  for (const feature of features) {
    const entries = weights.get(feature) ?? [];
    for (let entry = 0; entry < entries.length; entry += 2) scores[entries[entry]] += entries[entry + 1];
  }
  return scores;
}

/** The best ways to label one more position, best first. */
export function extend(labeller: Labeller, sequence: Sequence, beam: Path[]): Path[] {
  const shared = addWeights(
    labeller.labels.map(() => 0),
    labeller,
    sequence.features[beam[0].labels.length],
  );
  const best: { path: Path; label: string; score: number }[] = [];
  for (const path of beam) {
    addWeights([...shared], labeller, sequence.featuresAfter(path.labels)).forEach((gain, index) => {
      const score = path.score + gain;
      const place = best.findLastIndex((other) => other.score >= score) + 1;
      if (place === sequence.beamWidth) return;
      best.splice(place, 0, { path, label: labeller.labels[index], score });
      best.length = Math.min(best.length, sequence.beamWidth);
    });
  }
  return best.map(({ path, label, score }) => ({ labels: [...path.labels, label], score }));
}

export function label(labeller: Labeller, sequence: Sequence): string[] {
  return sequence.features.reduce((beam) => extend(labeller, sequence, beam), [EMPTY_PATH])[0].labels;
}
