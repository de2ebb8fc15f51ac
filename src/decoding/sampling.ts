import { type Random, seededRandom } from '../random.ts';
import { type Choices, extend, type Strategy } from './hypothesis.ts';

export interface SamplingOptions {
  samples: number;
  seed: number;
  temperature: number;
  /** Draws come from this many likeliest tokens. */
  topK: number;
  /** And only from those with at least this share of the likeliest one's probability (min-p). Default: 0. */
  minShare?: number;
}

function draw({ logProbabilities }: Choices, { temperature, minShare = 0 }: SamplingOptions, random: Random): number {
  const weights = Array.from(logProbabilities, (value) => Math.exp(value - logProbabilities[0])).map((share) =>
    share < minShare ? 0 : share ** (1 / temperature),
  );
  let remaining = random() * weights.reduce((a, b) => a + b);
  for (const [choice, weight] of weights.entries()) {
    remaining -= weight;
    if (remaining < 0) return choice;
  }
  return 0;
}

/** Samples, in order from number `first`. Each has its own random stream, seeded by its source and number. */
export function sampling(options: SamplingOptions, first = 0): Strategy {
  const { samples, seed, topK } = options;
  return {
    width: samples,
    choices: topK,
    begin(start, endToken, source) {
      const all = Array.from({ length: samples }, (_, index) => ({
        end: { ...start },
        random: seededRandom(seed, first + index, ...source),
      }));
      let running = all;
      return {
        live: running.map(({ end }) => end),
        advance(choices) {
          for (const [lane, sample] of running.entries()) {
            sample.end = extend(sample.end, choices[lane], draw(choices[lane], options, sample.random));
          }
          running = running.filter(({ end }) => end.token !== endToken);
          this.live = running.map(({ end }) => end);
        },
        results: () => all.map(({ end }) => end),
      };
    },
  };
}

/** Samples that run together read each other's cache, at a cost that grows with the square of their number. */
export const widestGroup = 16;

export function samplingGroups(options: SamplingOptions): Strategy[] {
  return Array.from({ length: Math.ceil(options.samples / widestGroup) }, (_, group) => {
    const first = group * widestGroup;
    return sampling({ ...options, samples: Math.min(widestGroup, options.samples - first) }, first);
  });
}
