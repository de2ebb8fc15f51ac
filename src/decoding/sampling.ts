import { type Random, seededRandom } from '../random.ts';
import { type Choices, extend, type Strategy } from './hypothesis.ts';

export interface SamplingOptions {
  samples: number;
  seed: number;
  temperature: number;
  /** Draws come from this many likeliest tokens. */
  topK: number;
}

function draw({ logProbabilities }: Choices, temperature: number, random: Random): number {
  const weights = Array.from(logProbabilities, (value) => Math.exp((value - logProbabilities[0]) / temperature));
  let remaining = random() * weights.reduce((a, b) => a + b);
  for (const [choice, weight] of weights.entries()) {
    remaining -= weight;
    if (remaining < 0) return choice;
  }
  return 0;
}

/** Independent samples. Each has its own random stream, seeded by its source and its number. */
export function sampling({ samples, seed, temperature, topK }: SamplingOptions): Strategy {
  return {
    width: samples,
    choices: topK,
    begin(start, endToken, source) {
      let streams = Array.from({ length: samples }, (_, sample) => seededRandom(seed, sample, ...source));
      return {
        live: streams.map(() => ({ ...start })),
        finished: [],
        advance(choices) {
          const next = this.live.map((parent, lane) =>
            extend(parent, choices[lane], draw(choices[lane], temperature, streams[lane])),
          );
          this.finished.push(...next.filter(({ token }) => token === endToken));
          this.live = next.filter(({ token }) => token !== endToken);
          streams = streams.filter((_, lane) => next[lane].token !== endToken);
        },
      };
    },
  };
}
