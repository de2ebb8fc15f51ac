import { extend, type Hypothesis, meanLogProbability, type Strategy } from './hypothesis.ts';

/** How far a paraphrase may plausibly run past its source's length. */
const overrun = 4;

/**
 * Returns the `wanted` best outputs by log-probability per token. As in transformers, it stops once `beams` have ended
 * that no live one is ahead of.
 */
export function beam(beams: number, wanted: number = beams): Strategy {
  return {
    width: beams,
    // One spare, since one choice may be the end token.
    choices: beams + 1,
    begin(start, endToken, source) {
      const finished: Hypothesis[] = [];
      const beats = (score: number, rank: number): boolean =>
        finished.length < rank || score > meanLogProbability(finished[rank - 1]);
      // A beam is dropped if it would not be wanted even were all its remaining tokens certain.
      const hasHope = ({ logProbability, length }: Hypothesis): boolean =>
        beats(logProbability / (Math.max(length, source.length) + overrun), wanted);
      return {
        live: [start],
        advance(choices) {
          const ranked = this.live
            .flatMap((parent, lane) =>
              Array.from(choices[lane].tokens, (_, choice) => extend(parent, choices[lane], choice)),
            )
            .sort((a, b) => b.logProbability - a.logProbability);
          finished.push(...ranked.slice(0, beams).filter(({ token }) => token === endToken));
          finished.sort((a, b) => meanLogProbability(b) - meanLogProbability(a));
          const live = ranked.filter(({ token }) => token !== endToken).slice(0, beams);
          this.live = live.some((other) => beats(meanLogProbability(other), beams)) ? live.filter(hasHope) : [];
        },
        results() {
          return [...finished, ...this.live].slice(0, wanted);
        },
      };
    },
  };
}
