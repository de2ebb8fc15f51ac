// Beam search for outputs that differ. Each step takes its beams one by one, and a candidate pays for the pairs of
// neighbouring tokens that it shares, beyond an allowance, with the source, an earlier output or a beam already taken.

import { seededRandom } from '../random.ts';
import { extend, type Hypothesis, type Strategy, tokensOf } from './hypothesis.ts';

export interface SpreadOptions {
  outputs: number;
  /** The share of its pairs that a candidate may have in common with another text for free. */
  allowance: number;
  /** In nats, for each further pair. */
  penalty: number;
  /** In nats, for each of the terms that a candidate has. */
  reward: number;
  /** Only tokens with at least this share of the likeliest one's probability are tried. */
  minShare: number;
  /** The most nats that chance adds for each token. */
  noise: number;
  seed: number;
}

interface Beam {
  end: Hypothesis;
  pairs: readonly number[];
  bonus: number;
}

/** A beam with one more token. */
interface Candidate extends Omit<Beam, 'pairs'> {
  lane: number;
  pair: number;
  /** The most pairs that it shares with one other text. */
  shared: number;
}

const choices = 6;
const pairOf = (previous: number, token: number): number => previous * 2 ** 24 + token;

function chargeFor(text: ReadonlySet<number>, beams: readonly Beam[], candidates: readonly Candidate[]): void {
  const before = beams.map(({ pairs }) => pairs.reduce((count, pair) => count + Number(text.has(pair)), 0));
  for (const candidate of candidates)
    candidate.shared = Math.max(candidate.shared, before[candidate.lane] + Number(text.has(candidate.pair)));
}

export function spread({ outputs, allowance, penalty, reward, minShare, noise, seed }: SpreadOptions): Strategy {
  const worth = ({ end, shared, bonus }: Candidate): number =>
    end.logProbability + bonus - penalty * Math.max(shared - allowance * end.length, 0);
  return {
    width: outputs,
    choices,
    begin(start, endToken, source, { earlier = [], terms = [] } = {}) {
      const avoided = [source, ...earlier].map(
        (tokens) => new Set(tokens.map((token, at) => pairOf(tokens[at - 1] ?? start.token, token))),
      );
      const random = seededRandom(seed, earlier.length, ...source);
      const finished: Hypothesis[] = [];
      let beams: Beam[] = [{ end: start, pairs: [], bonus: 0 }];
      return {
        live: [start],
        advance(next) {
          const candidates = beams.flatMap((beam, lane) =>
            Array.from(next[lane].logProbabilities).flatMap((value, choice, [best]): Candidate[] => {
              if (Math.exp(value - best) < minShare) return [];
              const end = extend(beam.end, next[lane], choice);
              const isNewTerm = terms.includes(end.token) && !tokensOf(beam.end).includes(end.token);
              const bonus = beam.bonus + noise * random() + (isNewTerm ? reward : 0);
              return [{ end, lane, pair: pairOf(beam.end.token, end.token), shared: 0, bonus }];
            }),
          );
          for (const text of avoided) chargeFor(text, beams, candidates);
          const taken: Beam[] = [];
          while (taken.length + finished.length < outputs && candidates.length > 0) {
            const best = candidates.reduce((a, b) => (worth(b) > worth(a) ? b : a));
            candidates.splice(candidates.indexOf(best), 1);
            const pairs = [...beams[best.lane].pairs, best.pair];
            const text = new Set(pairs);
            chargeFor(text, beams, candidates);
            if (best.end.token !== endToken) taken.push({ end: best.end, bonus: best.bonus, pairs });
            else {
              finished.push(best.end);
              avoided.push(text);
            }
          }
          beams = taken;
          this.live = beams.map(({ end }) => end);
        },
        results() {
          return [...finished, ...this.live];
        },
      };
    },
  };
}
