// Which intent a text is closest to: that of its nearest example, by the cosine of TF-IDF vectors.

import { wordsOf } from '../text/words.ts';
import { turnTaker } from './turns.ts';

export interface Labelled {
  text: string;
  intent: string;
}

/** Its words, and their runs of four characters, which link "transfer" with "transferring". */
function featuresOf(text: string): Set<string> {
  const features = new Set<string>();
  for (const word of wordsOf(text)) {
    const padded = ` ${word} `;
    features.add(padded);
    for (let start = 0; start + 4 <= padded.length; start++) features.add(padded.slice(start, start + 4));
  }
  return features;
}

export class Neighbours {
  /** For each feature, the examples that have it. */
  private readonly holders = new Map<string, number[]>();
  private readonly lengths: Float64Array;
  private readonly products: Float64Array;

  private constructor(private readonly examples: readonly Labelled[]) {
    this.lengths = new Float64Array(examples.length);
    this.products = new Float64Array(examples.length);
  }

  static async of(examples: readonly Labelled[]): Promise<Neighbours> {
    const [neighbours, takeTurn] = [new Neighbours(examples), turnTaker()];
    const { holders, lengths } = neighbours;
    for (const [index, { text }] of examples.entries()) {
      for (const feature of featuresOf(text)) holders.getOrInsert(feature, []).push(index);
      await takeTurn();
    }
    for (const [index, { text }] of examples.entries()) {
      lengths[index] = Math.sqrt(neighbours.weightOf(featuresOf(text)));
      await takeTurn();
    }
    return neighbours;
  }

  /** Whether some example of another intent is nearer to `text` than its source and all others of its own are. */
  strays(text: string, source: Labelled): boolean {
    const features = featuresOf(text);
    const ofSource = [...featuresOf(source.text)];
    let own =
      this.weightOf(ofSource.filter((feature) => features.has(feature))) / Math.sqrt(this.weightOf(ofSource) || 1);
    let other = 0;
    const { products, lengths, examples } = this;
    products.fill(0);
    for (const feature of features) {
      const weight = this.weightOf([feature]);
      for (const index of this.holders.get(feature) ?? []) products[index] += weight;
    }
    for (let index = 0; index < products.length; index++) {
      // The text's own length is the same in every cosine, so it is left out.
      const similarity = products[index] / (lengths[index] || 1);
      if (similarity <= own || similarity <= other) continue;
      if (examples[index].intent === source.intent) own = similarity;
      else other = similarity;
    }
    // Sums of the same weights in another order differ in their last bits.
    return other > own + 1e-9;
  }

  /** The sum of the features' squared inverse document frequencies. */
  private weightOf(features: Iterable<string>): number {
    let sum = 0;
    for (const feature of features)
      sum += (1 + Math.log((1 + this.examples.length) / (1 + (this.holders.get(feature)?.length ?? 0)))) ** 2;
    return sum;
  }
}
