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
  /** A token's chance is multiplied by this for each text, the source or another sample, where it follows the same token. */
  staleShare?: number;
}

function draw(
  { tokens, logProbabilities }: Choices,
  { temperature, minShare = 0, staleShare = 1 }: SamplingOptions,
  usesOf: (token: number) => number,
  random: Random,
): number {
  const weights = Array.from(logProbabilities, (value) => Math.exp(value - logProbabilities[0])).map((share, choice) =>
    share < minShare ? 0 : share ** (1 / temperature) * staleShare ** usesOf(tokens[choice]),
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
      const uses = new Map<number, number>();
      const pairOf = (previous: number, token: number): number => previous * 2 ** 24 + token;
      const use = (pair: number): unknown => uses.set(pair, (uses.get(pair) ?? 0) + 1);
      for (const [at, token] of source.entries()) use(pairOf(source[at - 1] ?? start.token, token));
      let running = all;
      return {
        live: running.map(({ end }) => end),
        advance(choices) {
          for (const [lane, sample] of running.entries()) {
            const { end, random } = sample;
            const usesOf = (token: number): number => uses.get(pairOf(end.token, token)) ?? 0;
            sample.end = extend(end, choices[lane], draw(choices[lane], options, usesOf, random));
            use(pairOf(end.token, sample.end.token));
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
