// Beam search for outputs that differ. Each step takes its beams one by one, and a candidate pays for the pairs of
// neighbouring tokens that it shares, beyond an allowance, with the source, an earlier output or a beam already taken.

import { seededRandom } from '../random.ts';
import { extend, type Hypothesis, type Strategy } from './hypothesis.ts';

export interface SpreadOptions {
  outputs: number;
  /** The share of its pairs that a candidate may have in common with another text for free. */
  allowance: number;
  /** In nats, for each further pair. */
  penalty: number;
  /** Only tokens with at least this share of the likeliest one's probability are tried. */
  minShare: number;
  /** The most nats that chance adds for each token. */
  noise: number;
  seed: number;
}

interface Beam {
  end: Hypothesis;
  pairs: readonly number[];
  /** The most pairs that it shares with one other text. */
  shared: number;
  luck: number;
}

const choices = 6;
const pairOf = (previous: number, token: number): number => previous * 2 ** 24 + token;

function overlap(pairs: readonly number[], other: ReadonlySet<number>): number {
  let count = 0;
  for (const pair of pairs) if (other.has(pair)) count++;
  return count;
}

export function spread({ outputs, allowance, penalty, minShare, noise, seed }: SpreadOptions): Strategy {
  const worth = ({ end, shared, luck }: Beam): number =>
    end.logProbability + luck - penalty * Math.max(shared - allowance * end.length, 0);
  return {
    width: outputs,
    choices,
    begin(start, endToken, source, earlier = []) {
      const avoided = [source, ...earlier].map(
        (tokens) => new Set(tokens.map((token, at) => pairOf(tokens[at - 1] ?? start.token, token))),
      );
      const random = seededRandom(seed, earlier.length, ...source);
      const finished: Hypothesis[] = [];
      let beams: Beam[] = [{ end: start, pairs: [], shared: 0, luck: 0 }];
      return {
        live: [start],
        advance(next) {
          const candidates = beams.flatMap((beam, lane) =>
            Array.from(next[lane].logProbabilities).flatMap((value, choice, [best]): Beam[] => {
              if (Math.exp(value - best) < minShare) return [];
              const end = extend(beam.end, next[lane], choice);
              const pairs = [...beam.pairs, pairOf(beam.end.token, end.token)];
              const shared = Math.max(...avoided.map((other) => overlap(pairs, other)));
              return [{ end, pairs, shared, luck: beam.luck + noise * random() }];
            }),
          );
          beams = [];
          while (beams.length + finished.length < outputs && candidates.length > 0) {
            const best = candidates.reduce((a, b) => (worth(b) > worth(a) ? b : a));
            candidates.splice(candidates.indexOf(best), 1);
            const taken = new Set(best.pairs);
            for (const other of candidates) other.shared = Math.max(other.shared, overlap(other.pairs, taken));
            if (best.end.token !== endToken) beams.push(best);
            else {
              finished.push(best.end);
              avoided.push(taken);
            }
          }
          this.live = beams.map(({ end }) => end);
        },
        results() {
          return [...finished, ...this.live];
        },
      };
    },
  };
}
